package embeddedserver

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"unicode/utf8"
)

// Summary is what the server would otherwise find by going through all the bytes of a Content.
type Summary struct {
	// of is the data that it describes. A Content's may have been replaced since, as by masking.
	of     []byte
	sha256 string
	isText bool
}

// IsText is the function of that name, for the data.
func (s *Summary) IsText() bool { return s.isText }

func (s *Summary) describes(data []byte) bool {
	return s != nil && len(data) > 0 && len(s.of) == len(data) && &s.of[0] == &data[0]
}

// Summarizer summarizes data that grows, and looks at each byte once. The zero value is ready.
type Summarizer struct {
	hash   hash.Hash
	hashed int
	// valid counts the bytes at the start that are known to be UTF-8.
	valid int
}

// Summarize takes data that starts with all that it was given last time. It does not keep the data.
func (s *Summarizer) Summarize(data []byte) *Summary {
	if s.hash == nil {
		s.hash = sha256.New()
	}
	s.hash.Write(data[s.hashed:])
	s.hashed = len(data)
	isText := !LooksBinary(data) && utf8.Valid(data[s.valid:])
	if isText {
		s.valid = len(data)
	}
	return &Summary{of: data, sha256: hex.EncodeToString(s.hash.Sum(nil)), isText: isText}
}

// summary is the provider's, if it gave one that still holds.
func (c *Content) summary() *Summary {
	if c.Summary.describes(c.Data) {
		return c.Summary
	}
	return new(Summarizer).Summarize(c.Data)
}
