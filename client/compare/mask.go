package compare

import (
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const onlySecretsDiffer = "only masked secrets differ"

// masking keeps secrets out of what is shown. Sides are compared before it, so a secret that changed is a change.
type masking struct {
	off bool
	// isDone is set if a side is a masked snapshot. Then both are masked before they are compared.
	isDone bool
	// conns know the credentials that their servers were given.
	conns []*client.Conn
}

// pairMasker masks both versions of one thing. A value has the same number in both, so only one that changed differs.
type pairMasker struct {
	masking
	numbers secrets.Numbering[string]
}

func (m *pairMasker) text(name, text string) string {
	if m.isDone {
		text = secrets.Unnumbered(text)
	}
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
	if m.off {
		return old, new
	}
	masker := pairMasker{masking: m}
	hide := func(text string) string { return masker.text("", text) }
	return lenient.Value(mask.JSON(string(old), hide)), lenient.Value(mask.JSON(string(new), hide))
}
