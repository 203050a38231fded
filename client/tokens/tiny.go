package tokens

import "encoding/binary"

// Nearly all pieces are tiny, and have been seen before. Counting them is mostly waiting for memory, so they are
// looked up in batches, where the processor can wait for many at once.

const (
	maxTiny, tinyBits, batchSize = 14, 16, 64
	sizeShift, tokensShift       = 48, 56
)

// tinyPiece is a piece of at most maxTiny bytes as two numbers.
// The two bytes that are left at the top hold its size and its tokens.
type tinyPiece struct{ low, high uint64 }

// tinyPieces has each recent one at its slot.
type tinyPieces [1 << tinyBits]tinyPiece

func (p tinyPiece) slot() uint64 { return (p.low ^ p.high*mixer) * mixer >> (64 - tinyBits) }

// tinyMasks keep the first so many bytes.
var tinyMasks = func() (masks [maxTiny + 1]tinyPiece) {
	for size := range masks {
		masks[size] = tinyPiece{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

// countTiny counts a batch of the tiny pieces that text starts with, and gives their length.
// next is the size of the piece after them, if that is too long or too near the end for a batch.
func (c *counter) countTiny(text string) (tokens, length, next int) {
	wanted, found, count := &c.wanted, &c.found, 0
	for rest := text; count < batchSize && rest != ""; count++ {
		size := pieceLength(rest)
		if size > maxTiny || len(rest) < 16 {
			next = size
			break
		}
		wanted[count] = tinyPiece{
			binary.LittleEndian.Uint64([]byte(rest[:8])) & tinyMasks[size].low,
			binary.LittleEndian.Uint64([]byte(rest[8:16]))&tinyMasks[size].high | uint64(size)<<sizeShift,
		}
		rest = rest[size:]
	}
	for i, piece := range wanted[:count] {
		found[i] = c.tiny[piece.slot()]
	}
	for i, piece := range wanted[:count] {
		size, known := int(piece.high>>sizeShift), found[i]
		if known.low != piece.low || known.high&(1<<tokensShift-1) != piece.high {
			known = tinyPiece{piece.low, piece.high | uint64(c.encode(text[length:length+size]))<<tokensShift}
			c.tiny[piece.slot()] = known
		}
		tokens, length = tokens+int(known.high>>tokensShift), length+size
	}
	return tokens, length, next
}

// encode counts the tokens of a piece that is not long.
func (c *counter) encode(piece string) int {
	if c.rank(piece) != noRank {
		return 1
	}
	return c.merge(piece)
}
