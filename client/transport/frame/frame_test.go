package frame

import (
	"slices"
	"strings"
	"testing"
	"time"
)

type found struct{ list []string }

func (f *found) Noise(line string) { f.list = append(f.list, "noise "+line) }

func (f *found) Object(o Object) {
	for _, span := range o.Spans {
		_ = o.Text[span.Start:span.End]
	}
	f.list = append(f.list, map[bool]string{true: "cut "}[o.Cut]+o.Text)
}

func (f *found) Oversize(_, tail string) {
	if tail != "" {
		f.list = append(f.list, "oversize")
	}
}

func inPieces(stream string, size int, write func(string)) {
	for piece := range slices.Chunk([]byte(stream), size) {
		write(string(piece))
	}
}

func split(stream string, size int) []string {
	f := &found{}
	s := &Splitter{Handler: f, Limit: 64, Lines: true}
	inPieces(stream, size, s.Write)
	s.Flush()
	return f.list
}

func parse(stream string, size int) ([]string, *Events) {
	f := &found{}
	e := &Events{Data: &Splitter{Handler: f, Limit: 64}, Event: func(name, data string) {
		f.list = append(f.list, name+
			"="+data)
	}}
	inPieces(stream, size, e.Write)
	return f.list, e
}

func TestSplitter(t *testing.T) {
	atLimit := `{"a":"` + strings.Repeat("x", 56) + `"}`
	stream := "hi {there}\n" + `[{"a":"}\"\\"},{"b":[{}]}]` + "\n" + `{"half":[` + "\n" + atLimit + `{"a":"` +
		strings.Repeat("x", 5000) + `"}{"c":1}`
	want := []string{
		"noise hi {there}", `{"a":"}\"\\"}`, `{"b":[{}]}`, "cut {\"half\":[\n", atLimit, "oversize", `{"c":1}`,
	}
	for _, size := range []int{1, 2, 7, len(stream)} {
		if got := split(stream, size); !slices.Equal(got, want) {
			t.Errorf("in pieces of %d: %q", size, got)
		}
	}
}

func TestEvents(t *testing.T) {
	const stream = "\ufeffretry: 40\r\nid: 1\rdata:{\"a\":\r\n: data: no\ndata:  1}\n\nevent: " +
		"endpoint\ndata\ndata: /x\r\rid: 2\ndata: {\"unfinished"
	want := []string{"{\"a\":\n 1}", "={\"a\":\n 1}", "noise /x", "endpoint=\n/x"}
	for _, size := range []int{1, 2, 7, len(stream)} {
		if got, e := parse(stream, size); !slices.Equal(got, want) || e.LastID != "1" ||
			e.Retry != 40*time.Millisecond {
			t.Errorf("in pieces of %d: %q, id %q, retry %v", size, got, e.LastID, e.Retry)
		}
	}
}

// What is found does not depend on how the stream was cut, and no garbage hides the message after it.
func FuzzSplitter(f *testing.F) {
	f.Add("log {\n{\"a\":\"\\\\\"}[{\"jsonrpc\"{\"jsonrpc\":1}", uint8(3))
	f.Add("{\"a\":[\n{ \"b", uint8(0))
	f.Fuzz(func(t *testing.T, garbage string, size uint8) {
		const message = `{"jsonrpc":"2.0"}`
		stream := garbage + "\n" + message + "\n"
		whole, pieces := split(stream, len(stream)), split(stream, int(size)+1)
		if !slices.Equal(whole, pieces) || len(whole) == 0 || whole[len(whole)-1] != message {
			t.Errorf("whole %q, in pieces %q", whole, pieces)
		}
	})
}

func FuzzEvents(f *testing.F) {
	f.Add("\ufeffevent: a\r\ndata: {\"a\":\rdata:1}\r\n\r\nid: 3\n\n", uint8(1))
	f.Fuzz(func(t *testing.T, stream string, size uint8) {
		whole, a := parse(stream, len(stream)+1)
		pieces, b := parse(stream, int(size)+1)
		if !slices.Equal(whole, pieces) || a.LastID != b.LastID || a.Retry != b.Retry {
			t.Errorf("whole %q, in pieces %q", whole, pieces)
		}
	})
}
