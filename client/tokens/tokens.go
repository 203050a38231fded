// Package tokens counts o200k_base tokens exactly. Its vocabulary is loaded by the first count.
package tokens

import (
	"context"
	"hash/maphash"
	"sync"
)

// Encoding names the vocabulary.
const Encoding = "o200k_base"

const (
	mergeWindow      = 16 * longestToken
	cancellationStep = 64 << 10 // bytes counted between looks at the context
)

// counter remembers the counts of recent pieces that are more than one token.
type counter struct {
	merger
	recent [1 << 13]struct {
		text         [30]byte
		size, tokens uint8
	}
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// Count returns the number of tokens in text. Special tokens such as
// <|endoftext|> count as the ordinary text that they are in a document.
func Count(ctx context.Context, text string) (int, error) {
	vocabulary, err := loadVocabulary()
	if err != nil {
		return 0, err
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)
	c.vocabulary = vocabulary

	total := 0
	for text != "" && ctx.Err() == nil {
		for pause := max(len(text)-cancellationStep, 0); len(text) > pause; {
			size := pieceLength(text)
			piece := text[:size]
			text = text[size:]
			switch {
			case size == 1 || c.rank(piece) != noRank:
				total++
			case size <= len(c.recent[0].text):
				total += c.mergeShort(piece)
			default:
				count, err := c.mergeLong(ctx, piece, mergeWindow)
				if err != nil {
					return 0, err
				}
				total += count
			}
		}
	}
	return total, ctx.Err()
}

func (c *counter) mergeShort(piece string) int {
	entry := &c.recent[maphash.String(c.seed, piece)%uint64(len(c.recent))]
	if string(entry.text[:entry.size]) != piece {
		entry.size, entry.tokens = uint8(copy(entry.text[:], piece)), uint8(c.merge(piece))
	}
	return int(entry.tokens)
}
