package document

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// linkComment matches the start of a link definition that leads nowhere, which is how Markdown spells a comment.
var linkComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[^\]]*\]: *(?:#|<>)(?:\s|$)`) })

// unseenInMarkdown is unseenInHTML for the HTML in Markdown, with Markdown's own comments. Code is seen as it is.
func unseenInMarkdown(ctx context.Context, source string) []*unseenSource {
	mayHide := func(sign string) bool { return strings.Contains(source, sign) }
	if !slices.ContainsFunc([]string{"<", "]: #", "]:#"}, mayHide) {
		return nil
	}
	var found []*unseenSource
	page, offset := []byte(source), 0 // page is the source with no tags in its code
	fence, inComment := "", false
	for line := range strings.Lines(source) {
		text, own := strings.TrimLeft(line, " \t>\ufeff"), page[offset:offset+len(line)]
		switch {
		case inComment:
			inComment = !strings.Contains(line, "-->")
		case fence != "":
			blankTags(own)
			if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]+" \t\r\n") == "" {
				fence = ""
			}
		case fenceOf(text) != "":
			fence = fenceOf(text)
		case strings.HasPrefix(text, "[") && strings.Contains(text, "]:") && linkComment().MatchString(text):
			_, comment, _ := strings.Cut(text, "]:")
			if addressesModel(text) || addressesModel(strings.Trim(comment, ` #<>"'(`)) {
				found = append(found, &unseenSource{
					start: offset, end: offset + len(line), what: "a comment", addressesModel: true,
				})
			}
		case strings.Contains(line, "<"):
			blankCodeSpans(line, own)
			inComment = strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->")
		}
		offset += len(line)
	}
	found = append(found, unseenInHTML(ctx, string(page))...)
	slices.SortStableFunc(found, func(a, b *unseenSource) int { return a.start - b.start })
	return found
}

// fenceOf gives the backticks or tildes with which a line opens a block of code, or "".
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// blankCodeSpans blanks, in a copy of a line, the tags that stand between backticks.
func blankCodeSpans(line string, copied []byte) {
	opened, openLength := 0, 0
	for i := 0; i < len(line); i++ {
		if line[i] != '`' {
			continue
		}
		length := len(line[i:]) - len(strings.TrimLeft(line[i:], "`"))
		switch openLength {
		case 0:
			opened, openLength = i, length
		case length:
			blankTags(copied[opened:i])
			openLength = 0
		}
		i += length - 1
	}
}

func blankTags(code []byte) {
	for i, b := range code {
		if b == '<' {
			code[i] = ' '
		}
	}
}
