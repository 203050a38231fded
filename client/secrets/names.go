package secrets

import (
	"regexp"
	"slices"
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
	if s.at(separator) == '=' { // ?= and ||=
		end = s.spanBack(end, 2, func(b byte) bool { return b == '?' || b == '|' })
	}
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

// nameRule gives a kind to the names whose last word has one of some endings, in any letter case.
type nameRule struct {
	kind    string
	endings []string
	// If after is set, the word before must end in one of those. It must not end in one of notAfter.
	after, notAfter []string
	// isWhole is set for a short word that others end in, as bypass does.
	isWhole bool
	// sample is a name that the rule matches, and other is one that no rule does.
	sample, other string
}

var words = strings.Fields

// anyWord is what every word ends in.
var anyWord = strings.Split("abcdefghijklmnopqrstuvwxyz", "")

var beforeSecretKey = words("api secret access private auth account signing encryption master license app")

// nameRules are tried in order. A token must look random, a secret need only mix letters and digits, and a password
// may be any word.
var nameRules = []nameRule{
	{kind: password, endings: words("password passwd passphrase"), sample: "dbPassword2", other: "password_file"},
	{
		kind: password, endings: words("requirepass masterauth storepass keypass dbpass sshpass rootpw bindpw"),
		sample: "requirepass", other: "compass",
	},
	{
		kind: password, endings: words("pass pwd"), isWhole: true, after: anyWord,
		notAfter: words("render first second last next single multi low high"), sample: "DB_PASS", other: "renderPass",
	},
	{kind: password, endings: words("pw"), isWhole: true, after: words("db admin root"), sample: "DB_PW", other: "pw"},
	{kind: password, endings: words("psk"), isWhole: true, sample: "wpa-psk", other: "qpsk"},
	{kind: secret, endings: words("secret apikey secretkey accesskey"), sample: "client_secret", other: "secretName"},
	{kind: secret, endings: words("key"), after: beforeSecretKey, sample: "X-Api-Key", other: "sortKey"},
	{kind: secret, endings: words("base"), after: words("key"), sample: "SECRET_KEY_BASE", other: "database"},
	{kind: secret, endings: words("ident"), after: words("auth"), sample: "npmAuthIdent", other: "ident"},
	{
		kind: token, endings: words("token"), notAfter: words("page next continuation sync progress request key"),
		sample: "authToken", other: "nextPageToken",
	},
	{kind: token, endings: words("credential credentials pepper"), sample: "pepper", other: "credentialsFile"},
	{kind: token, endings: words("auth"), isWhole: true, sample: "_auth", other: "oauth"},
	{
		kind: token, endings: words("key"), sample: "PresharedKey", other: "partitionKey",
		after: words("subscription preshared primary secondary admin service consumer write deploy jwt hmac"),
	},
	{
		kind: token, endings: words("salt cookie login"), isWhole: true, after: anyWord,
		sample: "HASH_SALT", other: "salt",
	},
	{kind: token, endings: words("data"), after: words("key"), sample: "client-key-data", other: "ca-data"},
	{kind: authorization, endings: words("authorization"), sample: "Proxy-Authorization", other: "authorizationURL"},
}

// beforeHarmlessKey are the exceptions to the rule that a variable which ends in _KEY holds a token.
var beforeHarmlessKey = words("public pub publishable site cache gpg host partition idempotency")

// rulesByEnding finds the few rules that a word's last two letters, in lower case, leave.
var rulesByEnding = sync.OnceValue(func() *[26][26][]*nameRule {
	table := new([26][26][]*nameRule)
	for i, rule := range nameRules {
		for _, ending := range rule.endings {
			listed := &table[ending[len(ending)-2]-'a'][ending[len(ending)-1]-'a']
			if !slices.Contains(*listed, &nameRules[i]) {
				*listed = append(*listed, &nameRules[i])
			}
		}
	}
	return table
})

// kindOfName says what a name in content announces, or "". It goes by the last words, since tokenCount and
// password_file hold no secret.
func kindOfName(name string) string {
	rest, last := cutLastWord(name)
	if len(last) < 2 {
		return ""
	}
	candidates := rulesByEnding()[last[len(last)-2]|0x20-'a'][last[len(last)-1]|0x20-'a']
	if len(candidates) == 0 {
		return ""
	}
	_, before := cutLastWord(rest)
	for _, rule := range candidates {
		if rule.matches(before, last) {
			return rule.kind
		}
	}
	switch {
	case last == "Pwd": // as in a connection string
		return password
	case last == "KEY" && before != "" && !endsWithAny(before, beforeHarmlessKey...):
		return token
	}
	return ""
}

func (r *nameRule) matches(before, last string) bool {
	isEnding := func(ending string) bool {
		return endsWithAny(last, ending) && (!r.isWhole || len(last) == len(ending))
	}
	return slices.ContainsFunc(r.endings, isEnding) && (r.after == nil || endsWithAny(before, r.after...)) &&
		!endsWithAny(before, r.notAfter...)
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
