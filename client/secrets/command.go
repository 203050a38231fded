package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// commandPatterns find secrets in a command's words. Each of the first three has the secret as its second group.
type commandPatterns struct{ userInfo, queryValue, assignment, longWord *regexp.Regexp }

var inCommands = sync.OnceValue(func() commandPatterns {
	const (
		name      = secretNamePart + `[\w-]*`
		separator = `(?:["']?(?:=|:-|: |:\b)|["']:) *`
		flag      = `(?:^| )--?[\w-]*` + name + ` +`
		scheme    = `["']?(?i:bearer |basic |token )?`
		// A value ends where a shell would start to obey it, so a mask cannot hide a command.
		value = "((?:\\$\\{[^}]*\\}|[^\\s;|&<>()}`'\"])+)"
	)
	return commandPatterns{
		userInfo:   regexp.MustCompile("(://)([^\\s/?#;|<>()`]+)@"),
		queryValue: regexp.MustCompile(`([?&][\w.-]+=)` + value),
		assignment: regexp.MustCompile(`((?:` + name + separator + `|` + flag + `)` + scheme + `)` + value),
		longWord:   regexp.MustCompile(`[A-Za-z0-9_+-]{20,}`),
	}
})

// HideInCommand passes each part of a command's word, or of a URL, that may be a secret through hide.
// It hides more than Masked does, but never text that a shell would obey, since users approve what it returns.
func HideInCommand(text string, hide func(value string) string) string {
	patterns := inCommands()
	for _, pattern := range []*regexp.Regexp{patterns.userInfo, patterns.queryValue, patterns.assignment} {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			at := pattern.FindStringSubmatchIndex(match)
			return match[:at[4]] + hide(match[at[4]:at[5]]) + match[at[5]:]
		})
	}
	text = patterns.longWord.ReplaceAllStringFunc(text, func(word string) string {
		if mixesDigitsAndLetters(word) || Masked(word) != word {
			return hide(word)
		}
		return word
	})
	return replace(text, find(anyText, text), func(_ Match, value string) string {
		if !all(value, isTokenByte) {
			return value
		}
		return hide(value)
	})
}

// IsSecretFlag reports whether a command's word is a flag, such as --api-key, whose next word is a secret.
func IsSecretFlag(word string) bool {
	return strings.HasPrefix(word, "-") && all(word, isWord) && IsSecretName(word)
}

// mixesDigitsAndLetters tells a token from a long name by how often digits and letters take turns.
func mixesDigitsAndLetters(word string) bool {
	turns := 0
	for i := 1; i < len(word); i++ {
		if a, b := word[i-1], word[i]; isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) {
			turns++
		}
	}
	return turns >= 4
}
