package tokens

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/maphash"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	vocabularySize  = 199_998
	vocabularyBytes = 1_400_000
	longestToken    = 128
	rankBits        = 18
	noRank          = 1<<rankBits - 1
	slotCount       = 1 << 18
	// Tokens of up to longestShort bytes are the ones that merging asks for most.
	longestShort, shortBits = 5, 17
)

// vocabulary maps the bytes of a token to its rank. It is a hash table without
// pointers: about half the size of a Go map, and nothing for the collector to scan.
type vocabulary struct {
	seed   maphash.Seed
	text   []byte            // every token, in order of rank
	starts []uint32          // where each rank starts in text, and then the end
	slots  [slotCount]uint32 // some bits of the hash above rank+1, or 0
	// short has each short token itself above its rank, or 0. One look at memory then answers, and not three.
	short [1 << shortBits]uint64
	// pairs has the rank of any two bytes, with its bits flipped so that 0 is noRank.
	pairs [256][256]uint32
}

// loadVocabulary reads OpenAI's published file, whose lines are "BASE64 RANK" in order of rank.
var loadVocabulary = sync.OnceValues(func() (*vocabulary, error) {
	file, err := assets.Assets.Open(Encoding + ".tiktoken")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	v := &vocabulary{
		seed:   maphash.MakeSeed(),
		text:   make([]byte, 0, vocabularyBytes),
		starts: make([]uint32, 1, vocabularySize+1),
	}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		encoded, _, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		start := len(v.text)
		v.text, err = base64.StdEncoding.AppendDecode(v.text, encoded)
		if err != nil {
			return nil, fmt.Errorf("the %s vocabulary is damaged: %w", Encoding, err)
		}
		v.add(v.text[start:], uint32(len(v.starts)-1))
		v.starts = append(v.starts, uint32(len(v.text)))
	}
	return v, lines.Err()
})

func (v *vocabulary) add(token []byte, rank uint32) {
	switch {
	case len(token) == 2:
		v.pairs[token[0]][token[1]] = rank ^ noRank
	case len(token) <= longestShort:
		slot, key := v.locateShort(string(token))
		v.short[slot] = key<<rankBits | uint64(rank)
	default:
		slot, tag := locate(maphash.Bytes(v.seed, token))
		for v.slots[slot] != 0 {
			slot = (slot + 1) % slotCount
		}
		v.slots[slot] = tag | (rank + 1)
	}
}

// mixer spreads every bit of what it multiplies to the top ones.
const mixer = 0x9e3779b97f4a7c15

// locateShort finds the slot that has a short text, or else the empty one where it would be.
func (v *vocabulary) locateShort(text string) (slot, key uint64) {
	key = 1 // This bit marks the length.
	for i := range len(text) {
		key = key<<8 | uint64(text[i])
	}
	slot = key * mixer >> (64 - shortBits)
	for v.short[slot] != 0 && v.short[slot]>>rankBits != key {
		slot = (slot + 1) % uint64(len(v.short))
	}
	return slot, key
}

func locate(hash uint64) (slot, tag uint32) {
	return uint32(hash>>32) % slotCount, uint32(hash) &^ noRank
}

// rank returns noRank for text that is not one token.
func (v *vocabulary) rank(text string) uint32 {
	if len(text) == 2 {
		return v.pairs[text[0]][text[1]] ^ noRank
	}
	if len(text) <= longestShort {
		if slot, _ := v.locateShort(text); v.short[slot] != 0 {
			return uint32(v.short[slot] & noRank)
		}
		return noRank
	}
	slot, tag := locate(maphash.String(v.seed, text))
	for ; v.slots[slot] != 0; slot = (slot + 1) % slotCount {
		if entry := v.slots[slot]; entry&^noRank == tag {
			if rank := entry&noRank - 1; string(v.text[v.starts[rank]:v.starts[rank+1]]) == text {
				return rank
			}
		}
	}
	return noRank
}
