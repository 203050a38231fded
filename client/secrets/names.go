package secrets

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// secretNamePart matches a word that makes a name secret. "pat" must stand alone, or PATH would have it.
const secretNamePart = `(?i:auth|key|token|secret|pass|pwd|credential|cookie|bearer|sig|(?:\b|_)pat(?:\b|_))`

var secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretNamePart) })

// IsSecretName reports whether a variable, header, flag or query parameter with this name may hold a secret.
func IsSecretName(name string) bool { return name != "" && secretName().MatchString(name) }

// nameBefore returns the name in `name =`, `"name":` or `["name"] =`.
func (s *scanner) nameBefore(separator int) string {
	end, limit := separator, max(separator-2*longestName, 0)
	for end > limit && isBlank(s.text[end-1]) {
		end--
	}
	for end > limit && (isQuote(s.text[end-1]) || s.text[end-1] == ']' || s.text[end-1] == '\\') {
		end--
	}
	if s.at(end-1) >= utf8.RuneSelf {
		end = limit + len(strings.TrimRight(s.text[limit:end], curlyQuotes))
	}
	start := end
	for start > limit && isWord(s.text[start-1]) {
		start--
	}
	if name := s.text[start:end]; start > 1 && (name == "str" || name == "string" || name == "String") {
		return s.nameBeforeType(start)
	}
	return s.text[start:end]
}

// nameBeforeType returns the name in `name: string =` or `name string =`.
func (s *scanner) nameBeforeType(typeStart int) string {
	return lastName(strings.TrimRight(strings.TrimSuffix(s.textBefore(typeStart), "Optional["), " :&"))
}

// textBefore is the text just before i.
func (s *scanner) textBefore(i int) string { return s.text[max(i-2*longestName, 0):i] }

func lastName(text string) string {
	start := len(text)
	for start > 0 && isWord(text[start-1]) {
		start--
	}
	return text[start:]
}

// The kinds of secret that a name can announce.
const (
	password      = "password"
	secret        = "secret"
	token         = "token"
	authorization = "authorization"
	privateKey    = "private key"
)

// The words that settle what the last word of a name means, as in renderPass, apiKey, pageToken and PUBLIC_KEY.
var (
	beforeHarmlessPass = []string{"render", "first", "second", "last", "next", "single", "multi", "low", "high"}
	joinedPasswords    = []string{"requirepass", "masterauth", "storepass", "keypass", "dbpass", "sshpass", "rootpw", "bindpw"}
	beforeSecretKey    = []string{
		"api", "secret", "access", "private", "auth", "account", "signing", "encryption", "master", "license", "app",
	}
	beforeHarmlessToken = []string{"page", "next", "continuation", "sync", "progress", "request", "key"}
	beforeHarmlessKey   = []string{
		"public", "pub", "publishable", "site", "cache", "gpg", "host", "partition", "idempotency",
	}
)

// kindOfName says what a name in content announces, or "". It accepts only some of the names that IsSecretName does,
// and goes by their last words, since tokenCount and password_file hold no secret.
func kindOfName(name string) string {
	name, last := cutLastWord(name)
	is := endsWithAny
	if len(last) < 2 {
		return ""
	}
	_, before := cutLastWord(name)
	switch {
	case is(last, "password", "passwd", "passphrase"), last == "Pwd", is(last, joinedPasswords...),
		before != "" && len(last) <= 4 && is(last, "pass", "pwd") && !is(before, beforeHarmlessPass...),
		strings.HasSuffix(name, "_") && (strings.EqualFold(last, "pw") || strings.EqualFold(last, "psk")):
		return password
	case is(last, "secret", "apikey", "secretkey", "accesskey"),
		is(last, "key") && is(before, beforeSecretKey...),
		is(last, "base") && is(before, "key"), is(last, "ident") && is(before, "auth"):
		return secret
	case is(last, "token") && !is(before, beforeHarmlessToken...),
		is(last, "credential", "credentials"), len(last) == 4 && is(last, "auth"),
		last == "KEY" && before != "" && !is(before, beforeHarmlessKey...),
		is(last, "data") && is(before, "key") && strings.HasPrefix(name, "client"):
		return token
	case is(last, authorization):
		return authorization
	}
	return ""
}

// cutLastWord splits a snake_case, kebab-case or camelCase name, less any number at its end.
func cutLastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLower(name[start-1]) {
		start--
	}
	for capitals := start == end; start > 0 && isUpper(name[start-1]); {
		start--
		if !capitals {
			break
		}
	}
	return name[:start], name[start:end]
}
