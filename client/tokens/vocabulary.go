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
	slotCount       = 1 << 19
)

// vocabulary maps the bytes of a token to its rank. It is a hash table without
// pointers: about half the size of a Go map, and nothing for the collector to scan.
type vocabulary struct {
	seed   maphash.Seed
	text   []byte            // every token, in order of rank
	starts []uint32          // where each rank starts in text, and then the end
	slots  [slotCount]uint32 // some bits of the hash above rank+1, or 0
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
		slot, tag := locate(maphash.Bytes(v.seed, v.text[start:]))
		for v.slots[slot] != 0 {
			slot = (slot + 1) % slotCount
		}
		v.slots[slot] = tag | uint32(len(v.starts))
		v.starts = append(v.starts, uint32(len(v.text)))
	}
	return v, lines.Err()
})

func locate(hash uint64) (slot, tag uint32) {
	return uint32(hash>>32) % slotCount, uint32(hash) &^ noRank
}

// rank returns noRank for text that is not one token.
func (v *vocabulary) rank(text string) uint32 {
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
