package bundle

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// MaskCopy masks text that was taken from a part: all of it, some lines, or rows of a view that lays it out anew.
// It masks what a context of the whole part would, since a secret may be known only by a line that was not taken.
// kinds has the kind of each secret. With no secret, the text is returned as it is.
func MaskCopy(ctx context.Context, part resource.Part, text string) (masked string, kinds []string) {
	whole, _ := content.Decode(part)
	// Colour codes can stand between a name and its value.
	plain, whole := content.StripColours(text), content.StripColours(whole)
	taken := decodedPart{text: plain}
	inContext := decode(ctx, Item{}, &resource.Reading{Parts: []resource.Part{part}})[0]
	start := strings.Index(whole, plain)
	isPlaced := start >= 0 && start == strings.LastIndex(whole, plain)
	if isPlaced && len(plain) < len(whole) {
		for match := range secrets.Find(part.URI, whole) {
			match.Start, match.End = max(match.Start-start, 0), min(match.End-start, len(plain))
			if match.Start < match.End {
				taken.knownSecrets = append(taken.knownSecrets, match)
			}
		}
	}
	if !isPlaced || inContext.text != whole {
		taken.knownSecrets = append(taken.knownSecrets, findAgain(inContext, plain)...)
	}
	var out strings.Builder
	done := 0
	for match := range taken.secrets(part.URI) {
		write(&out, plain[done:match.Start], match.MaskLines(plain[match.Start:match.End]))
		done, kinds = match.End, append(kinds, match.Kind)
	}
	if kinds == nil {
		return text, nil
	}
	return out.String() + plain[done:], kinds
}

// findAgain finds each line of a part's secrets wherever it stands in another text.
func findAgain(part decodedPart, text string) (found []secrets.Match) {
	const shortest = 4 // Anything shorter would be found all over.
	byValue, lengths := map[string]secrets.Match{}, map[string][]int{}
	for match := range part.secrets(part.URI) {
		for line := range strings.Lines(part.text[match.Start:match.End]) {
			line = strings.TrimSpace(line)
			if len(line) >= shortest {
				byValue[line] = match
				if prefix := line[:shortest]; !slices.Contains(lengths[prefix], len(line)) {
					lengths[prefix] = append(lengths[prefix], len(line))
				}
			}
		}
	}
	for i := 0; len(byValue) > 0 && i+shortest <= len(text); i++ {
		for _, length := range lengths[text[i:i+shortest]] {
			if match, ok := byValue[text[i:min(i+length, len(text))]]; ok {
				match.Start, match.End = i, min(i+length, len(text))
				found = append(found, match)
			}
		}
	}
	return found
}
