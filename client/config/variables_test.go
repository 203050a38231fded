package config

import (
	"strings"
	"testing"
)

func FuzzVariables(f *testing.F) {
	for _, seed := range []string{
		"", "$", "${", "${}", "${A:-${B}}", "$$A}", "${env:}", "${input:é}", "a${/}b$1", "${:-}",
	} {
		f.Add(seed)
	}
	const value = "${userHome} $FUZZED_VALUE"
	f.Setenv("FUZZED_VALUE", value)
	f.Fuzz(func(t *testing.T, text string) {
		expand := func(client *application, text string) string {
			return (&expander{source: &source{client: client}}).expand(text)
		}
		if got := expand(claudeDesktop, text); got != text {
			t.Errorf("a client without variables made %q of %q", got, text)
		}
		for _, client := range []*application{mcpview, gemini, vsCode} {
			got := expand(client, text)
			if !strings.Contains(text, "$") && got != text {
				t.Errorf("%s made %q of %q", client.name, got, text)
			}
			// A value arrives whole, is not expanded again, and changes nothing after it.
			if joined := expand(client, "${FUZZED_VALUE}"+text); client != vsCode && joined != value+got {
				t.Errorf("%s made %q of a variable and %q", client.name, joined, text)
			}
		}
	})
}
