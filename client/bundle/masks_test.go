package bundle

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestMasksTellValuesApartAcrossAContext(t *testing.T) {
	first, second, third := password+"1", password+"2", password+"3"
	items := []Item{
		textItem("dev.env", "PASSWORD="+first+"\n"),
		textItem("prod.yaml", "a_password: "+second+"\nb: [PASSWORD="+first+"]\n"),
		textItem("test.env", "PASSWORD="+third+"\n"),
	}
	want := []string{
		"PASSWORD=[masked password]\n", "a_password: [masked password 2]\nb: [PASSWORD=masked-password]\n",
		"PASSWORD=[masked password 3]\n",
	}
	if got := parse(t, XML, assemble(t, Options{}, items...).String()); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for format := range Format(len(layouts)) {
		whole := assemble(t, Options{Format: format, Prompt: "Try db://a:" + second + "@b"}, items...)
		if !strings.Contains(whole.String(), "db://a:[masked password 2]@b") {
			t.Errorf("%s: the prompt has another number:\n%s", format, whole)
		}
		for _, document := range whole.Documents {
			if tokens, _ := Tokens(t.Context(), document.Text); tokens != document.Tokens {
				t.Errorf("%s: %d tokens were counted as %d", format, tokens, document.Tokens)
			}
		}
	}
}

func TestAMaskedKeyKeepsItsLines(t *testing.T) {
	got := parse(t, XML, assemble(t, Options{}, textItem("a.pem", privateKey())).String())[0]
	if strings.Count(got, "\n") != strings.Count(privateKey(), "\n") || strings.Contains(got, "Qk9E") {
		t.Errorf("got %q", got)
	}
}

func TestEachPartIsMaskedAsTheKindOfFileThatItIs(t *testing.T) {
	const word = "letters" + "only" // It is a password in a settings file, and could be any word in prose.
	for listed, parts := range map[string][]string{
		"repo://config/":           {"repo://config/notes.md", "repo://config/app.yaml"},
		"repo://app.yaml?branch=a": {"repo://app.yaml?branch=a"},
	} {
		item := textItem(listed, "")
		item.Resource.URI, item.Fixed = listed, &resource.Reading{}
		for _, uri := range parts {
			item.Fixed.Parts = append(item.Fixed.Parts, resource.Part{URI: uri, Data: "hello\n"})
		}
		item.Fixed.Parts[len(parts)-1].Data = "password: " + word + "\n"
		if got := assemble(t, Options{}, item).String(); strings.Contains(got, word) {
			t.Errorf("%s gives:\n%s", listed, got)
		}
	}
}
