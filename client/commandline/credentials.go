package commandline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/secrets"
)

// credential is a part of a server's settings that may be secret, and the variable that stands for it.
type credential struct {
	value, variable string
	isSet           bool
	// isKnown is set if a log would mask it. It is then hidden in the request too.
	isKnown bool
}

// credentials are those of one connection.
type credentials struct {
	all         []credential
	environment []string
	// unset has the variables that have been used, and that the environment lacks.
	unset []string
}

func findCredentials(target client.Target, environment []string) *credentials {
	c := &credentials{environment: environment}
	c.addSetting("", target.URL)
	for _, header := range slices.Sorted(maps.Keys(target.Header)) {
		for _, value := range target.Header[header] {
			c.addSetting(header, value)
			c.add(header, withoutScheme(value), false) // Any header may be the key, whatever its name.
		}
	}
	for _, setting := range target.Env {
		name, value, _ := strings.Cut(setting, "=")
		c.addSetting(name, value)
		if len(value) >= shortestKnown && !isPath(value) { // So may any variable, but for a switch such as DEBUG=1.
			c.add(name, value, false)
		}
	}
	for i, word := range target.Command {
		name, value, hasName := strings.Cut(word, "=")
		switch {
		case i > 0 && secrets.IsSecretFlag(target.Command[i-1]) && !strings.HasPrefix(word, "--"):
			c.addSetting(target.Command[i-1], word)
		case hasName && !strings.ContainsAny(name, " :/") && secrets.IsSecretName(name):
			c.addSetting(name, value)
		default:
			c.addSetting("", word)
		}
	}
	// The longest go first, so that one which holds another is hidden whole.
	slices.SortStableFunc(c.all, func(a, b credential) int { return cmp.Compare(len(b.value), len(a.value)) })
	return c
}

var authScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:bearer|basic|token) +`) })

func withoutScheme(value string) string { return authScheme().ReplaceAllString(value, "") }

func isPath(value string) bool {
	_, err := os.Lstat(value)
	return err == nil
}

// addSetting takes all of a value that has a secret name, and otherwise the parts that look like secrets.
func (c *credentials) addSetting(name, value string) {
	if name != "" && secrets.IsSecretName(name) {
		c.add(name, withoutScheme(value), true)
		return
	}
	for match := range secrets.Find("", value) {
		c.add(name, value[match.Start:match.End], true)
	}
	_, query, _ := strings.Cut(value, "?")
	var options []string
	for pair := range strings.SplitSeq(query, "&") {
		if key, text, _ := strings.Cut(pair, "="); secrets.IsSecretName(key) {
			c.add(key, text, true)
		} else if len(text) <= longestOption {
			options = append(options, text)
		}
	}
	if isPath(value) {
		return // A hash in a file's path is no token.
	}
	secrets.HideInCommand(value, func(part string) string {
		if !slices.Contains(options, part) {
			c.add(name, part, false)
		}
		return part
	})
}

// longestOption is the length up to which a query's value, as in ?team=blue, is secret only if its name is.
const longestOption = 12

// shortestKnown keeps a value such as "true" from being taken for a credential wherever it occurs.
const shortestKnown = 6

func (c *credentials) add(name, value string, isKnown bool) {
	if value == "" || slices.ContainsFunc(c.all, func(other credential) bool { return other.value == value }) {
		return
	}
	found := credential{value: value, isKnown: isKnown && len(value) >= shortestKnown}
	for _, setting := range c.environment {
		variable, held, _ := strings.Cut(setting, "=")
		if held == value && len(value) >= shortestKnown && variable == asVariable(variable) {
			found.variable, found.isSet = variable, true
		}
	}
	if !found.isSet {
		found.variable = c.unusedVariable(asVariable(name))
	}
	c.all = append(c.all, found)
}

var notInVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Z0-9]+`) })

// asVariable makes API_KEY of --api-key.
func asVariable(name string) string {
	name = notInVariable().ReplaceAllString(strings.ToUpper(name), "_")
	return cmp.Or(strings.TrimLeft(name, "_0123456789"), "MCP_SECRET")
}

// unusedVariable avoids a variable that holds something else, which the command would send to the server.
func (c *credentials) unusedVariable(wanted string) string {
	isTaken := func(name string) bool {
		setsIt := func(setting string) bool { return strings.HasPrefix(setting, name+"=") }
		return slices.ContainsFunc(c.all, func(other credential) bool { return other.variable == name }) ||
			slices.ContainsFunc(c.environment, setsIt)
	}
	name := wanted
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	return name
}

// quoteAll quotes a word of the server's settings, with a variable for each credential.
func (c *credentials) quoteAll(text string) string { return c.quote(text, c.all) }

// quoteKnown quotes a word of the request.
func (c *credentials) quoteKnown(text string) string {
	return c.quote(text, slices.DeleteFunc(slices.Clone(c.all), func(one credential) bool { return !one.isKnown }))
}

func (c *credentials) quote(text string, hidden []credential) string {
	for i, one := range hidden {
		pieces := splitAround(text, one.value)
		if len(pieces) == 1 {
			continue
		}
		for j, piece := range pieces {
			if piece != "" {
				pieces[j] = c.quote(piece, hidden[i+1:])
			}
		}
		if !one.isSet && !slices.Contains(c.unset, one.variable) {
			c.unset = append(c.unset, one.variable)
		}
		// With :? the shell refuses to run the command while the variable is not set.
		return strings.Join(pieces, `"${`+one.variable+`:?}"`)
	}
	return quote(text)
}

// splitAround is strings.Split, but a short value such as 1 is taken only where it is all of a setting's value.
func splitAround(text, value string) (pieces []string) {
	if len(value) >= shortestKnown {
		return strings.Split(text, value)
	}
	start := 0
	for i := 0; i+len(value) <= len(text); i++ {
		end := i + len(value)
		if text[i:end] == value && i >= start && (i == 0 || strings.IndexByte(`=: "'/`, text[i-1]) >= 0) &&
			(end == len(text) || strings.IndexByte("&@; \"'#|<>()}`", text[end]) >= 0) {
			pieces, start = append(pieces, text[start:i]), end
		}
	}
	return append(pieces, text[start:])
}
