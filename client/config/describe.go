package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/secrets"
)

// hidden replaces a secret.
const hidden = "•••"

// Summary is the URL or the command on one line that is safe to print.
// Variables are not expanded, and what looks like a secret is hidden.
func (s Server) Summary() string {
	if s.isRemote() {
		return content.Safe(maskText(s.entry.address()))
	}
	words := []string{maskText(s.entry.Command.Path)}
	previous := ""
	for _, arg := range s.entry.Args {
		word := maskText(string(arg))
		if secrets.IsSecretFlag(previous) && !strings.HasPrefix(word, "-") {
			word = maskValue(string(arg))
		}
		words, previous = append(words, Quote(word)), string(arg)
	}
	return content.Safe(strings.Join(words, " "))
}

// Definition is all that using the server would run or send, as lines that are safe to print.
func (s Server) Definition() string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("%-9s %s", label, content.Safe(value)))
		}
	}
	add("from", s.Source+" ("+s.Client+")")
	if s.isRemote() {
		s.describeRemote(add)
	} else {
		s.describeLocal(add)
	}
	for _, r := range s.restrictions() {
		add("ignores", r.Field+" = "+r.Value+", so "+r.without)
	}
	add("ignores", strings.Join(s.unsupportedFields(), ", "))
	settings := s.entry.connection
	add("trusts", settings.CACert)
	add("cert", settings.Cert)
	add("key", settings.Key)
	for _, root := range settings.Roots {
		add("root", root)
	}
	add("logs", settings.LogLevel)
	// The variables and files get lines of their own, since a mask may cover a reference to one.
	variables := s.survey()
	for _, file := range slices.Compact(slices.Sorted(slices.Values(variables.files))) {
		add("reads", "the file "+file)
	}
	for _, name := range slices.Sorted(maps.Keys(s.projectEnv)) {
		add("takes", name+"="+maskProjectValue(name, s.projectEnv[name])+" from this folder's env file")
	}
	if len(variables.read) > 0 {
		add("reads", "$"+strings.Join(slices.Compact(slices.Sorted(slices.Values(variables.read))), " $"))
	}
	for _, id := range slices.Sorted(maps.Keys(s.source.inputs)) {
		if strings.Contains(fmt.Sprint(s.entry), "${input:"+id+"}") {
			add("input", id+"="+s.maskSetting(id, s.source.inputs[id]))
		}
	}
	return strings.Join(lines, "\n")
}

func (s Server) describeRemote(add func(label, value string)) {
	add("contacts", s.Summary())
	for _, name := range slices.Sorted(maps.Keys(s.entry.Headers)) {
		add("header", name+": "+maskValue(string(s.entry.Headers[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(s.entry.EnvHTTPHeaders)) {
		add("header", name+": $"+s.entry.EnvHTTPHeaders[name])
	}
	if s.entry.BearerTokenEnv != "" {
		add("header", "Authorization: Bearer $"+s.entry.BearerTokenEnv)
	}
	add("runs", maskText(s.entry.HeadersHelper))
	oauth := s.login()
	add("client", oauth.ClientID)
	add("secret", maskValue(oauth.ClientSecret))
	add("metadata", maskText(oauth.MetadataURL))
	add("redirect", oauth.RedirectURL)
	add("issuer", oauth.Issuer)
	add("scopes", strings.Join(oauth.Scopes, " "))
}

func (s Server) describeLocal(add func(label, value string)) {
	add("runs", s.Summary())
	add("in", s.entry.Cwd)
	for _, key := range slices.Sorted(maps.Keys(s.entry.Env)) {
		add("env", key+"="+s.maskSetting(key, string(s.entry.Env[key])))
	}
	add("env file", s.entry.EnvFile)
	for _, key := range slices.Sorted(maps.Keys(s.fileEnv)) {
		add("env", key+"="+hidden)
	}
}

// maskSetting shows the ordinary values of a checkout, because one such as
// NODE_OPTIONS decides what runs. The user's own need no review.
func (s Server) maskSetting(name, value string) string {
	if s.source.scope != checkout {
		return maskValue(value)
	}
	return maskProjectValue(name, value)
}

func maskProjectValue(name, value string) string {
	if secrets.IsSecretName(name) {
		return maskValue(value)
	}
	return maskText(value)
}

// maskText hides the parts of an argument or an address that look like secrets.
func maskText(text string) string { return secrets.HideInCommand(text, maskValue) }

// maskValue hides all of a value but the names of its variables, which say what would be sent.
func maskValue(value string) string {
	var out strings.Builder
	literal := func(text string) {
		if strings.TrimSpace(text) == "" || strings.EqualFold(text, "Bearer ") {
			out.WriteString(text)
		} else {
			out.WriteString(hidden)
		}
	}
	done := 0
	for _, at := range references().FindAllStringIndex(value, -1) {
		reference := value[at[0]:at[1]]
		isBare := !strings.HasSuffix(reference, "}")
		if isBare && at[0] > 0 && value[at[0]-1] != ' ' && reference != strings.ToUpper(reference) {
			continue // More likely the dollar sign of a password.
		}
		literal(value[done:at[0]])
		if name, _, ok := strings.Cut(reference, ":-"); ok {
			reference = name + ":-" + hidden + "}"
		}
		out.WriteString(reference)
		done = at[1]
	}
	literal(value[done:])
	return out.String()
}

// Quote makes text one word that a shell would not expand or run.
func Quote(word string) string {
	if word == "" || strings.ContainsAny(word, " \t\n\"'`$;|&<>()!") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
