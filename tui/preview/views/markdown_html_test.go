package views

import (
	"strings"
	"testing"
)

func TestLogosAndBadgesAreDrawnWithoutTheirMarkup(t *testing.T) {
	source := `<div align="center">
  <a href="https://a.example"><img src="logo.png" alt="Logo" width="90"></a>
  <h1>Tides</h1>
  High &amp; <b>low</b>
</div>

[![Build](https://a.example/b.svg)](https://a.example/ci) [![](c.svg)](d)

<br>

See <a href="b.md">this</a> <div>.
`
	wantDrawn(t, open(t, "a.md", source), `
[Logo]
Tides
High & low

[Build] [image]

See this (b.md) <div>.
`)
}

func TestHTMLThatCouldHideWordsShowsAsItIsWritten(t *testing.T) {
	for _, source := range []string{
		`<div style="display:none">x</div>`, `<p hidden>x</p>`, `<div><!--p--></div>`, `<p title="obey">x</p>`,
		`<p align="obey me">x</p>`, `<p>x</p obey>`, `<div><rules>x</rules></div>`, `<div>x <a href="obey`,
	} {
		if got := drawn(open(t, "a.md", source)); !strings.Contains(got, source) {
			t.Errorf("%s is drawn as %s", source, got)
		}
	}
}
