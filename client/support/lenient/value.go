package lenient

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/bulk"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Value is the text of one JSON value. It is empty where there is none.
type Value string

// Absent reports whether the value is missing or null.
func (v Value) Absent() bool { return v == "" || v == "null" }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return len(v) >= 2 && v[0] == '"' }

// True reports whether the value is true, quoted or not.
func (v Value) True() bool { return v == "true" || v == `"true"` }

// Text is the content of a string. Bytes that are not UTF-8 are kept.
func (v Value) Text() (string, bool) {
	if !v.IsString() {
		return "", false
	}
	text := string(v[1 : len(v)-1])
	if strings.IndexByte(text, '\\') < 0 {
		return text, true
	}
	return unescape(text), true
}

// String is the content of a string, and empty for anything else.
func (v Value) String() string {
	text, _ := v.Text()
	return text
}

// Word is the content of a string, or the spelling of anything else.
func (v Value) Word() string {
	if text, ok := v.Text(); ok || v.Absent() {
		return text
	}
	return string(v)
}

// Number is the value of a finite number, quoted or not.
func (v Value) Number() (float64, bool) {
	if v.Absent() {
		return 0, false
	}
	n, err := strconv.ParseFloat(v.Word(), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, false
	}
	return n, true
}

// Members yields the members of an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		s := Scan(string(v))
		for name := range s.Members() {
			if !yield(name, s.Value()) {
				return
			}
		}
	}
}

// Elements yields the elements of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		s := Scan(string(v))
		for range s.Elements() {
			if element := s.Value(); element == "" || !yield(element) {
				return
			}
		}
	}
}

// Get follows a path of member names.
func (v Value) Get(path ...string) Value {
	if len(path) == 0 {
		return v
	}
	for name, member := range v.Members() {
		if name == path[0] {
			return member.Get(path[1:]...)
		}
	}
	return ""
}

// JSON is the value as valid JSON on one line, or nil if it is absent. What
// cannot be understood becomes null.
func (v Value) JSON() jsontext.Value {
	if v.Absent() {
		return nil
	}
	if compact, err := jsontext.AppendFormat(nil, string(v), jsontext.PreserveRawStrings(true)); err == nil {
		return compact
	}
	s := Scan(string(v))
	return appendRepaired(nil, &s, 0)
}

const maxRepairDepth = 200

func appendRepaired(out []byte, s *Scanner, depth int) []byte {
	switch first := s.Peek(); {
	case first == '{' && depth < maxRepairDepth:
		out = append(out, '{')
		seen := map[string]bool{}
		for name := range s.Members() {
			if quoted := string(appendQuoted(nil, name)); !seen[quoted] {
				seen[quoted] = true
				out = append(append(out, quoted...), ':')
				out = append(appendRepaired(out, s, depth+1), ',')
			}
		}
		return closeWith(out, '}')
	case first == '[' && depth < maxRepairDepth:
		out = append(out, '[')
		for range s.Elements() {
			out = append(appendRepaired(out, s, depth+1), ',')
		}
		return closeWith(out, ']')
	}
	value := s.Value()
	if text, ok := value.Text(); ok {
		return appendQuoted(out, text)
	}
	if !value.IsArray() && !value.IsObject() && jsontext.Value(value).IsValid() {
		return append(out, value...)
	}
	return append(out, "null"...)
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error reports that it replaced invalid UTF-8
	return out
}

func closeWith(out []byte, closer byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, closer)
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape keeps an escape that it does not know as it is.
func unescape(text string) string {
	out := bulk.Make(len(text))[:len(text)]
	return bulk.String(out[:unescapeInto(out, text)])
}

// unescapeInto returns how much of out it has filled. The halves of a large text are done side by side.
func unescapeInto(out []byte, text string) (n int) {
	if len(text) >= bulk.Large {
		// No escape has a space in it.
		if space := strings.IndexByte(text[len(text)/2:len(text)*3/4], ' '); space >= 0 {
			cut, rest := len(text)/2+space, make(chan int)
			go func() {
				defer crash.Guard()
				rest <- unescapeInto(out[cut:], text[cut:])
			}()
			n = unescapeInto(out[:cut], text[:cut])
			return n + copy(out[n:], out[cut:cut+<-rest])
		}
	}
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			if plain := escapes[text[i+1]]; plain != 0 {
				c = plain
				i++
			} else if r, width := escapedRune(text[i:]); width > 0 {
				n += utf8.EncodeRune(out[n:], r)
				i += width - 1
				continue
			}
		}
		out[n] = c
		n++
	}
	return n
}

func escapedRune(text string) (r rune, width int) {
	r, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(text[6:])
		r = utf16.DecodeRune(r, low)
		if r != utf8.RuneError {
			return r, 12
		}
	}
	return r, 6
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}
