package compare

import (
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const onlySecretsDiffer = "only masked secrets differ"

// masking keeps secrets out of what is shown. Sides are compared before it, so a secret that changed is a change.
type masking struct {
	off bool
	// conns know the credentials that their servers were given.
	conns []*client.Conn
}

// pairMasker masks both versions of one thing. A value has the same number in both, so only one that changed differs.
type pairMasker struct {
	masking
	numbers secrets.Numbering[string]
}

func (m *pairMasker) text(name, text string) string {
	if m.off {
		return text
	}
	for _, conn := range m.conns {
		text = conn.HideCredentials(text)
	}
	var out strings.Builder
	done := 0
	for match := range secrets.Find(name, text) {
		value := text[match.Start:match.End]
		match.Number = m.numbers.Of(match.Kind, value)
		out.WriteString(text[done:match.Start])
		out.WriteString(match.MaskLines(value))
		done = match.End
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func (m masking) name(text string) string { return (&pairMasker{masking: m}).text("", text) }

func (m masking) json(old, new lenient.Value) (a, b lenient.Value) {
	const name = "definition.json"
	masker := pairMasker{masking: m}
	return lenient.Value(masker.text(name, string(old))), lenient.Value(masker.text(name, string(new)))
}
