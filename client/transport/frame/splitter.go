// Package frame finds the messages in what a server writes: a byte stream
// with logs mixed in, an HTTP body, or server-sent events.
//
// Input is written in chunks of any size, and gives the same messages however it is cut. The package finds only where
// an object starts and ends: it does not check the JSON. No more than the size limit is kept of any message.
package frame

import (
	"strings"

	"github.com/mcpview/mcpview/client/support/bulk"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Object is one JSON object of a stream.
type Object struct {
	Text string
	// Spans are the large values two levels down, such as a result's array, so
	// that reading the members around them costs no second pass.
	Spans []lenient.Span
	// Prefixed is set when other text came before it on its line.
	Prefixed bool
	// Cut is set when it was never finished.
	Cut bool
}

// Handler receives what a Splitter finds.
type Handler interface {
	Object(Object)
	// Noise is a line, or its start, of text between objects.
	Noise(line string)
	// Oversize is called with the start of an object as soon as it passes the
	// limit, and again with its end when that comes.
	Oversize(head, tail string)
}

const (
	maxNoise     = 4096
	fragmentSize = 1024
	minSpan      = 1024
	spanDepth    = 3
	messageStart = `{"jsonrpc"`
)

// Splitter cuts a stream into JSON objects by their brackets, so messages may
// be split, joined, batched or indented.
type Splitter struct {
	Handler Handler
	// Limit is the size of the largest object that is kept.
	Limit int64
	// Lines says that messages start lines and their strings hold no line
	// breaks, which lets the stream recover from a half-written one.
	Lines bool

	noise []byte
	objectState
}

// objectState is what is known of the object that is being read.
type objectState struct {
	pieces            []string
	tail              string
	size, depth       int
	spans             []lenient.Span
	spanStart         int
	named             bool // the first member's name has begun
	inString, escaped bool
	atLineStart       bool
	// garbled is set when another message seems to have begun inside a string of this one.
	garbled bool
	// indented is set once the object has gone on past its first line.
	indented bool
}

// Write takes the next bytes of the stream.
func (s *Splitter) Write(chunk string) {
	if !s.Lines {
		s.scan(chunk)
		return
	}
	for line := range strings.Lines(chunk) {
		if s.atLineStart && line[0] == '{' {
			s.abandon()
		}
		s.scan(line)
		s.atLineStart = s.depth > 0 && line[len(line)-1] == '\n'
		if s.atLineStart && (s.inString || s.garbled || s.hasJoinedMessage()) {
			s.abandon()
		}
	}
}

// hasJoinedMessage reports whether an object that outlasts its first line is half
// a message with another joined to it, rather than an indented one.
func (s *Splitter) hasJoinedMessage() bool {
	first := !s.indented
	s.indented = true
	return first && strings.LastIndex(strings.Join(s.pieces, ""), messageStart) > 0
}

// Flush ends the stream, or one part of it.
func (s *Splitter) Flush() {
	if s.depth > 0 {
		s.abandon()
	}
	s.endLine()
}

func (s *Splitter) scan(text string) {
	for text != "" {
		if s.depth == 0 {
			text = s.scanBetweenObjects(text)
		}
		if text != "" {
			text = s.scanObject(text)
		}
	}
}

// scanBetweenObjects passes over noise, and returns the text from the next brace on.
func (s *Splitter) scanBetweenObjects(text string) string {
	for {
		i := strings.IndexAny(text, "{\n")
		if i < 0 {
			s.addNoise(text)
			return ""
		}
		s.addNoise(text[:i])
		if text[i] == '{' {
			return text[i:]
		}
		s.endLine()
		text = text[i+1:]
	}
}

// scanObject reads on in an object, and returns the text that follows it.
func (s *Splitter) scanObject(text string) string {
	for i := 0; i < len(text); i++ {
		if s.inString {
			if s.escaped {
				s.escaped = false
				continue
			}
			end := lenient.ClosingQuote(text, i)
			if end < 0 {
				s.escaped = lenient.EndsInEscape(text[i:])
				break
			}
			i, s.inString = end, false
			continue
		}
		c := text[i]
		if !s.named && s.depth > 0 && c > ' ' && c != '"' {
			s.addNoise(strings.Join(s.pieces, "") + text[:i]) // a brace in a log line
			s.objectState = objectState{}
			return text[i:]
		}
		switch c {
		case '"':
			s.inString, s.named = true, true
		case 'j':
			// JSON has no j outside a string. This is the "jsonrpc" of a message that interrupted a string.
			s.garbled = s.Lines
		case '{', '[':
			s.depth++
			if s.depth == spanDepth {
				s.spanStart = s.size + i
			}
		case '}', ']':
			if s.garbled {
				continue
			}
			if end := s.size + i + 1; s.depth == spanDepth && end-s.spanStart >= minSpan && !s.oversize() {
				s.spans = append(s.spans, lenient.Span{Start: s.spanStart, End: end})
			}
			s.depth--
			if s.depth == 0 {
				s.keep(text[:i+1])
				s.finish()
				return text[i+1:]
			}
		}
	}
	s.keep(text)
	return ""
}

func (s *Splitter) oversize() bool { return int64(s.size) > s.Limit }

func (s *Splitter) keep(piece string) {
	already := s.oversize()
	s.size += len(piece)
	if !already {
		s.pieces = append(s.pieces, piece)
	}
	if !s.oversize() {
		return
	}
	if !already {
		head := ""
		for _, kept := range s.pieces {
			head += kept[:min(len(kept), fragmentSize-len(head))]
			s.tail = lastFragment(s.tail + lastFragment(kept))
		}
		s.pieces, s.spans = nil, nil
		s.Handler.Oversize(head, "")
		return
	}
	s.tail = lastFragment(s.tail + lastFragment(piece))
}

func lastFragment(text string) string { return text[max(0, len(text)-fragmentSize):] }

func (s *Splitter) finish() {
	state, oversize, prefixed := s.objectState, s.oversize(), s.endLine()
	s.objectState = objectState{}
	if oversize {
		s.Handler.Oversize("", state.tail)
		return
	}
	text := bulk.Join(state.pieces) // A single piece is copied too, or it would keep the whole chunk alive.
	s.Handler.Object(Object{Text: text, Spans: state.spans, Prefixed: prefixed})
}

// abandon gives up on an unfinished object. A whole message may have been
// written straight after the half, so that is looked for.
func (s *Splitter) abandon() {
	text, prefixed := strings.Join(s.pieces, ""), s.endLine()
	s.objectState = objectState{}
	rest := ""
	if i := strings.LastIndex(text, messageStart); i > 0 {
		text, rest = text[:i], text[i:]
	}
	if text != "" {
		s.Handler.Object(Object{Text: text, Prefixed: prefixed, Cut: true})
	}
	if rest != "" {
		s.scan(rest)
		s.Flush()
	}
}

func (s *Splitter) addNoise(text string) {
	s.noise = append(s.noise, text[:min(len(text), maxNoise-len(s.noise))]...)
}

// endLine reports the noise gathered, if it is more than a batch's punctuation.
func (s *Splitter) endLine() (noisy bool) {
	line := string(s.noise)
	s.noise = s.noise[:0]
	if strings.Trim(line, "[], \t\r\n\x00\x1e\ufeff") == "" {
		return false
	}
	s.Handler.Noise(strings.TrimSpace(line))
	return true
}
