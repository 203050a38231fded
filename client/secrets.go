package client

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// minSecret keeps words such as "true" from being masked wherever they occur.
const minSecret = 6

var secretWords = []string{"auth", "key", "token", "secret", "pass", "pwd", "credential", "cookie", "sig"}

// newMasker hides the credentials of a target, which servers like to repeat
// in their errors and logs.
func newMasker(target Target) *strings.Replacer {
	var secrets []string
	consider := func(name, value string) {
		name = strings.ToLower(name)
		if slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) }) {
			afterScheme := value[strings.LastIndexByte(value, ' ')+1:]
			secrets = append(secrets, value, afterScheme, url.QueryEscape(value))
		}
		if address, err := url.Parse(value); err == nil {
			password, _ := address.User.Password()
			secrets = append(secrets, password)
		}
	}
	considerAll := func(fields map[string][]string) {
		for name, values := range fields {
			for _, value := range values {
				consider(name, value)
			}
		}
	}
	considerAll(target.Header)
	consider("", target.URL)
	if address, err := url.Parse(target.URL); err == nil {
		considerAll(address.Query())
	}
	for _, variable := range target.Env {
		name, value, _ := strings.Cut(variable, "=")
		consider(name, value)
	}
	for i, word := range target.Command {
		if name, value, found := strings.Cut(word, "="); found {
			consider(name, value)
		} else if i > 0 && strings.HasPrefix(target.Command[i-1], "--") {
			consider(target.Command[i-1], word)
		}
		consider("", word)
	}

	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			pairs = append(pairs, secret, "[hidden]")
		}
	}
	return strings.NewReplacer(pairs...)
}
