package content

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// LenientJSON lets through what sloppy servers and editors write.
var LenientJSON = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// MaxDepth is how deeply a document may nest and still be laid out.
const MaxDepth = 200

// MaxLaidOut is the most that a document of the given size may grow to when it is laid out.
func MaxLaidOut(size int) int { return 8*size + 1<<20 }

// The errors of a layout that passes MaxDepth or MaxLaidOut.
var (
	ErrTooDeep = fmt.Errorf("it nests more than %d deep", MaxDepth)
	ErrExpands = errors.New("laid out, it would be more than 8 times its size")
)

// SyntaxError says where a document stops making sense. Line and Column count from 1.
type SyntaxError struct {
	Line, Column int
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// SyntaxErrorAt locates a byte offset in text.
func SyntaxErrorAt(text string, offset int, reason string) *SyntaxError {
	before := text[:min(offset, len(text))]
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{strings.Count(before, "\n") + 1, utf8.RuneCountInString(lastLine) + 1, reason}
}

// Reader reads text until ctx ends, which lets a library's parser be cancelled.
func Reader(ctx context.Context, text string) io.Reader {
	return cancellable{ctx, strings.NewReader(text)}
}

type cancellable struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.reader.Read(buffer)
}

// CheckJSON counts the values of a JSON or JSON Lines document, or returns a *SyntaxError.
func CheckJSON(ctx context.Context, text string) (values int, err error) {
	decoder := jsontext.NewDecoder(Reader(ctx, text), LenientJSON)
	for ; ; values++ {
		err := decoder.SkipValue()
		if err == nil {
			continue
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return values, SyntaxErrorAt(text, int(syntax.ByteOffset), syntax.Err.Error())
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		return values, err
	}
}

// layOutJSON is IndentJSON for a document that passes CheckJSONWithComments.
func layOutJSON(ctx context.Context, text string) (string, error) {
	if _, _, err := CheckJSONWithComments(ctx, text); err != nil {
		return "", err
	}
	return IndentJSON(text)
}

// IndentJSON puts each member and element on a line of its own, indented by
// two spaces a level. It changes only the space between tokens, so order,
// duplicate keys, spelling and comments are kept. It checks no syntax, and so can
// lay out the start of a document.
func IndentJSON(text string) (string, error) {
	// Measuring first refuses a bomb before it takes memory, and allocates once.
	size := 0
	if err := indentJSON(text, func(piece string) { size += len(piece) }); err != nil {
		return "", err
	}
	if size > MaxLaidOut(len(text)) {
		return "", ErrExpands
	}
	var out strings.Builder
	out.Grow(size)
	err := indentJSON(text, func(piece string) { out.WriteString(piece) })
	return out.String(), err
}

var lineBreak = "\n" + strings.Repeat("  ", MaxDepth)

func indentJSON(text string, write func(string)) error {
	depth, previous := 0, byte(0)
	// comment is the one that was written last, if no other token has been since.
	comment, startsLine := "", false
	for i := 0; i < len(text); {
		b := text[i]
		if isJSONSpace(b) {
			startsLine = startsLine || b == '\n'
			i++
			continue
		}
		if startsComment(text, i) {
			switch {
			case previous == 0 && comment == "":
			case startsLine: // a comment beside a value stays beside it
				write(lineBreak[:1+2*depth])
			default:
				write(" ")
			}
			comment = text[i:commentEnd(text, i)]
			write(comment)
			i, startsLine = i+len(comment), false
			continue
		}
		opened := previous == '{' || previous == '['
		breaks := opened || previous == ',' || depth == 0 && previous != 0
		if b == '}' || b == ']' {
			depth, breaks = max(depth-1, 0), !opened
		}
		if comment != "" {
			withinMember := previous == ':' || b == ',' || b == ':'
			breaks = breaks || !withinMember || comment[1] == '/' || strings.Contains(comment, "\n")
		}
		if breaks {
			write(lineBreak[:1+2*depth])
		} else if previous == ':' {
			write(" ")
		}
		if b == '{' || b == '[' {
			depth++
			if depth > MaxDepth {
				return ErrTooDeep
			}
		}
		end := JSONTokenEnd(text, i)
		write(text[i:end])
		i, previous, comment, startsLine = end, b, "", false
	}
	if previous != 0 {
		write("\n")
	}
	return nil
}

func isJSONSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func isJSONDelimiter(b byte) bool {
	return b == ',' || b == ':' || b == '{' || b == '}' || b == '[' || b == ']'
}

func endsJSONWord(b byte) bool { return isJSONDelimiter(b) || isJSONSpace(b) || b == '"' || b == '/' }

// JSONTokenEnd returns where the string, word, comment, delimiter or space at start ends.
func JSONTokenEnd(text string, start int) int {
	end := start + 1
	switch b := text[start]; {
	case b == '"':
		for {
			quote := strings.IndexByte(text[end:], '"')
			if quote < 0 {
				return len(text)
			}
			end += quote + 1
			escapes := 0
			for text[end-2-escapes] == '\\' {
				escapes++
			}
			if escapes%2 == 0 {
				return end
			}
		}
	case startsComment(text, start):
		return commentEnd(text, start)
	case !isJSONDelimiter(b) && !isJSONSpace(b):
		for end < len(text) && !endsJSONWord(text[end]) {
			end++
		}
	}
	return end
}
