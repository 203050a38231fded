// Package tokens counts o200k_base tokens exactly. Its vocabulary is loaded by the first count.
package tokens

import (
	"context"
	"hash/maphash"
	"runtime"
	"sync"
)

// Encoding names the vocabulary.
const Encoding = "o200k_base"

const (
	mergeWindow = 16 * longestToken
	// stepSize is how many bytes are counted before other counts have their turn.
	stepSize = 64 << 10
)

// counter remembers the counts of recent pieces.
type counter struct {
	merger
	tiny tinyPieces
	// wanted and found are the batch of countTiny.
	wanted, found [batchSize]tinyPiece
	// recent has longer pieces that are more than one token.
	recent [1 << 13]struct {
		text         [30]byte
		size, tokens uint8
	}
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// counting has a value for each counter at work. More than there are processors would only start with empty memories.
var counting = make(chan struct{}, max(2, runtime.NumCPU()))

// Count returns the number of tokens in text. Special tokens such as
// <|endoftext|> count as the ordinary text that they are in a document.
func Count(ctx context.Context, text string) (int, error) {
	vocabulary, err := loadVocabulary()
	if err != nil {
		return 0, err
	}
	total := 0
	for text != "" && ctx.Err() == nil {
		tokens, length, err := countStep(ctx, vocabulary, text)
		if err != nil {
			return 0, err
		}
		total, text = total+tokens, text[length:]
	}
	return total, ctx.Err()
}

// countStep counts about the first stepSize bytes of text, and gives their length.
func countStep(ctx context.Context, vocabulary *vocabulary, text string) (tokens, length int, err error) {
	select {
	case counting <- struct{}{}:
		defer func() { <-counting }()
	case <-ctx.Done():
		return 0, 0, ctx.Err()
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)
	c.vocabulary = vocabulary
	for length < min(len(text), stepSize) && err == nil {
		count, size, next := c.countTiny(text[length:])
		tokens, length = tokens+count, length+size
		if next > 0 {
			count, err = c.countPiece(ctx, text[length:length+next])
			tokens, length = tokens+count, length+next
		}
	}
	return tokens, length, err
}

func (c *counter) countPiece(ctx context.Context, piece string) (int, error) {
	switch {
	case c.rank(piece) != noRank:
		return 1, nil
	case len(piece) <= len(c.recent[0].text):
		return c.mergeShort(piece), nil
	}
	return c.mergeLong(ctx, piece, mergeWindow)
}

func (c *counter) mergeShort(piece string) int {
	entry := &c.recent[maphash.String(c.seed, piece)%uint64(len(c.recent))]
	if string(entry.text[:entry.size]) != piece {
		entry.size, entry.tokens = uint8(copy(entry.text[:], piece)), uint8(c.merge(piece))
	}
	return int(entry.tokens)
}
