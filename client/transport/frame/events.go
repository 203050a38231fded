package frame

import (
	"strconv"
	"strings"
	"time"
)

const maxField = 8192

// Events parses server-sent events. Their data goes to a Splitter as it
// arrives, so an event of any size needs no buffer here.
type Events struct {
	Data *Splitter
	// Event is called at the end of each event that has data, with its start.
	Event func(name, data string)

	// LastID and Retry are what the stream last said about resuming it.
	LastID string
	Retry  time.Duration

	started, afterCR bool
	field, value     []byte
	inValue          bool
	valueBegun       bool
	name, id         string
	hasID, hasData   bool
	data             []byte
}

// Write takes the next bytes of the stream.
func (e *Events) Write(chunk string) {
	for chunk != "" {
		if e.afterCR {
			e.afterCR, chunk = false, strings.TrimPrefix(chunk, "\n")
			continue
		}
		end := lineEnd(chunk)
		e.extendLine(chunk[:end])
		if end == len(chunk) {
			return
		}
		e.endLine()
		e.afterCR, chunk = chunk[end] == '\r', chunk[end+1:]
	}
}

// lineEnd searches a window at a time, so that a stream with only one kind of
// line ending is not searched to its end for the other.
func lineEnd(text string) int {
	for start := 0; start < len(text); start += 1024 {
		window := text[start:min(len(text), start+1024)]
		lf := strings.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := strings.IndexByte(window, '\r'); cr >= 0 {
			return start + cr
		}
		if lf >= 0 {
			return start + lf
		}
	}
	return len(text)
}

func (e *Events) extendLine(text string) {
	if !e.inValue {
		field, value, found := strings.Cut(text, ":")
		e.field = appendUpTo(e.field, field)
		if !found {
			return
		}
		e.beginValue()
		text = value
	}
	if !e.valueBegun && text != "" {
		e.valueBegun, text = true, strings.TrimPrefix(text, " ")
	}
	if string(e.field) == "data" {
		e.addData(text)
	} else {
		e.value = appendUpTo(e.value, text)
	}
}

func (e *Events) beginValue() {
	e.inValue = true
	if !e.started {
		e.field = []byte(strings.TrimPrefix(string(e.field), "\ufeff"))
	}
	if string(e.field) == "data" {
		if e.hasData {
			e.addData("\n")
		}
		e.hasData = true
	}
}

func (e *Events) addData(text string) {
	e.data = appendUpTo(e.data, text)
	e.Data.Write(text)
}

func (e *Events) endLine() {
	if !e.inValue {
		if len(e.field) == 0 {
			e.dispatch()
		}
		e.beginValue()
	}
	switch value := string(e.value); string(e.field) {
	case "event":
		e.name = value
	case "id":
		if !strings.Contains(value, "\x00") {
			e.id, e.hasID = value, true
		}
	case "retry":
		if ms, err := strconv.ParseUint(value, 10, 31); err == nil {
			e.Retry = time.Duration(ms) * time.Millisecond
		}
	}
	e.field, e.value = e.field[:0], e.value[:0]
	e.started, e.inValue, e.valueBegun = true, false, false
}

func (e *Events) dispatch() {
	if e.hasID {
		e.LastID = e.id
	}
	if e.hasData {
		e.Data.Flush()
		e.Event(e.name, string(e.data))
	}
	e.name, e.data, e.hasID, e.hasData = "", e.data[:0], false, false
}

func appendUpTo(buffer []byte, text string) []byte {
	return append(buffer, text[:min(len(text), maxField-len(buffer))]...)
}
