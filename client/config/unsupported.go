package config

import (
	"fmt"
	"slices"
	"strings"
)

// quietFields change nothing about what is run or sent, so they are shown with a definition, and not at each use.
// They are in lower case and without underscores.
var quietFields = strings.Fields(`
	name displayname description icon version gallery source settings bundled metadata dev required alwaysload
	autoapprove alwaysallow trust tools envvars filtermapping oauthpublicclient $schema comment $comment
	timeout startuptimeoutsec startuptimeoutms tooltimeoutsec slowconnectionthresholdms defertools disabletoolcache
	oauth.enabled oauth.tokens oauth.clientinformation oauth.codeverifier oauth.discoverystate oauth.redirecturl
	oauth.lasterror oauth.lastauthenticatedat`)

// unsupportedFields names the fields that have a value and that mcpview does not read.
func (s Server) unsupportedFields() (names []string) {
	add := func(prefix string, fields entries) {
		for name, value := range fields {
			if !slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, string(value)) {
				names = append(names, prefix+name)
			}
		}
	}
	add("", s.entry.Unknown)
	add("oauth.", s.entry.OAuth.Unknown)
	add("oauth.", s.entry.Auth.Unknown)
	if tools := s.entry.Restrictions.Tools; tools != nil && !s.source.client.listsTools {
		add("", entries{"tools": tools})
	}
	slices.Sort(names)
	return names
}

// Warning names the fields that mcpview does not support and that may change how the server works, or is "".
func (s Server) Warning() string {
	names := slices.DeleteFunc(s.unsupportedFields(), func(name string) bool {
		return slices.Contains(quietFields, strings.ToLower(strings.ReplaceAll(name, "_", "")))
	})
	if len(names) == 0 {
		return ""
	}
	const format = "%s (%s) has %.300s, which mcpview does not support"
	return fmt.Sprintf(format, s.Name, s.Source, strings.Join(names, ", "))
}
