package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/search"
)

// On a terminal, a line of more than longLine bytes is cut to the start of its match with aroundMatch on either side.
const longLine, aroundMatch = 400, 100

// hitLine is a line of grep --json.
type hitLine struct {
	resourceLine
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Place   string `json:"place,omitzero"`
	Context bool   `json:"context,omitzero"`
}

type resourceLine struct {
	Server string `json:"server"`
	URI    string `json:"uri"`
}

// hitPrinter prints the results of one search.
type hitPrinter struct {
	*app
	query search.Query
	// lastSource and lastLine are those of the line before, to tell where a group of lines ends.
	lastSource resourceLine
	lastLine   int
}

func (p *hitPrinter) print(result grepResult) error {
	if len(result.Hits) == 0 {
		return nil
	}
	source := resourceLine{result.Source.Server(), result.URI}
	if p.json && p.query.FirstOnly {
		return p.printJSON(source)
	}
	if p.json {
		for _, hit := range result.Hits {
			line := hitLine{source, hit.Line, hit.Text, hit.Start, hit.End, hit.Place, hit.IsContext}
			if err := p.printJSON(line); err != nil {
				return err
			}
		}
		return nil
	}

	name := p.nameOf(result)
	if p.query.FirstOnly {
		_, err := fmt.Fprintln(p.stdout, name)
		return err
	}
	var out strings.Builder
	for _, hit := range result.Hits {
		followsOn := p.lastLine == 0 || source == p.lastSource && hit.Line == p.lastLine+1
		if p.query.Before+p.query.After > 0 && !followsOn {
			out.WriteString(p.styled(styleFaint, "--") + "\n")
		}
		p.lastSource, p.lastLine = source, hit.Line
		separator, place := ":", ""
		if hit.IsContext {
			separator = "-"
		}
		if hit.Place != "" {
			place = p.styled(styleFaint, "["+content.Safe(hit.Place)+"]") + " "
		}
		number := p.styled(styleGreen, strconv.Itoa(hit.Line))
		out.WriteString(name + separator + number + separator + place + p.textOfHit(hit) + "\n")
	}
	_, err := p.stdout.WriteString(out.String())
	return err
}

// nameOf is the URI for a program, and the short name for a person.
func (p *hitPrinter) nameOf(result grepResult) string {
	name := result.URI
	if item := result.Source; p.onTerminal && item.Resource.URI == result.URI && !p.hasSeveralServers() {
		name = item.Name
	}
	if p.onTerminal || hasLineBreak(name) {
		return p.styled(styleCyan, content.Safe(name))
	}
	return name
}

func (p *hitPrinter) textOfHit(hit search.Hit) string {
	if !p.onTerminal {
		return hit.Text
	}
	text, from, to := hit.Text, 0, len(hit.Text)
	if len(text) > longLine {
		from = runeStart(text, hit.Start-aroundMatch)
		to = runeStart(text, min(hit.End, hit.Start+aroundMatch)+aroundMatch)
	}
	end := min(hit.End, to)
	shown := content.SafeText(text[from:hit.Start]) + p.styled(styleRed, content.SafeText(text[hit.Start:end])) +
		content.SafeText(text[end:to])
	if from > 0 {
		shown = p.styled(styleFaint, "…") + shown
	}
	if to < len(text) {
		shown += p.styled(styleFaint, "… ("+content.Size(int64(len(text)-to))+" more)")
	}
	return shown
}

// runeStart is the nearest offset in the text, at or before at, that cuts no character in two.
func runeStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for back := 1; back < utf8.UTFMax && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
