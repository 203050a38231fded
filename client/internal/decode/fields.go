package decode

import (
	"math"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

// fields reads the fields of one entry. It collects the wrong ones, which can be reported only once the entry's
// URI or name is known.
type fields struct{ wrong lenient.Object }

func (f *fields) reject(name string, value lenient.Value) {
	f.wrong = append(f.wrong, lenient.Member{Name: name, Value: value})
}

func (f *fields) text(name string, value lenient.Value) string {
	text, ok := value.Text()
	if !ok {
		f.reject(name, value)
	}
	return text
}

// required reads a field that must be there. A number counts as its digits, since servers send database ids so.
func (f *fields) required(name string, value lenient.Value) string {
	if text, ok := value.Text(); ok {
		return text
	}
	f.reject(name, value)
	if _, isNumber := value.Number(); isNumber {
		return string(value)
	}
	return ""
}

func (f *fields) object(name string, value lenient.Value) jsontext.Value {
	if value.IsObject() {
		return value.JSON()
	}
	f.reject(name, value)
	return nil
}

// size also takes a quoted number, which is how many languages write a 64-bit one.
func (f *fields) size(value lenient.Value) int64 {
	size, isNumber := value.Number()
	if !isNumber || size < 0 || size >= math.MaxInt64 || size != math.Trunc(size) {
		f.reject("size", value)
		return resource.UnknownSize
	}
	if value.IsString() {
		f.reject("size", value)
	}
	return int64(size)
}

func (f *fields) annotations(object lenient.Value) (a resource.Annotations) {
	if !object.IsObject() {
		f.reject("annotations", object)
	}
	for field, value := range object.Members() {
		ok := true
		switch field {
		case "audience":
			// One role is often sent without its array.
			a.Audience, ok = audienceOf(value.String()), value.IsArray()
			for role := range value.Elements() {
				a.Audience |= audienceOf(role.String())
				ok = ok && audienceOf(role.String()) != 0
			}
		case "priority":
			priority, isNumber := value.Number()
			a.HasPriority = isNumber && priority >= 0 && priority <= 1
			if a.HasPriority {
				a.Priority = float32(priority)
			}
			ok = a.HasPriority && !value.IsString()
		case "lastModified":
			a.ModifiedNanos, ok = parseTime(value.String())
		}
		if !ok {
			f.reject("annotations."+field, value)
		}
	}
	return a
}

// report records the wrong fields of the entry that key identifies. An entry with no key is not usable.
func (d Decoder) report(f *fields, noun, key string, raw lenient.Value) (usable bool) {
	if key == "" {
		d.Deviations.Add(deviation.InvalidEntry, "", noun, "cannot be identified:", wirelog.Clip(string(raw), MaxQuote))
		return false
	}
	for _, field := range f.wrong {
		d.Deviations.Add(deviation.InvalidField, key, noun+"'s "+field.Name, "is", describe(field.Value))
	}
	return true
}

func audienceOf(role string) resource.Audience {
	switch role {
	case "user":
		return resource.ForUser
	case "assistant":
		return resource.ForAssistant
	}
	return 0
}

// timeLayouts are the forms of ISO 8601 that common languages and databases print.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	time.DateTime, time.DateOnly,
}

// parseTime takes a time with no zone as UTC. One that nanoseconds cannot hold, such as the year 1, counts as none.
func parseTime(text string) (nanos int64, ok bool) {
	if text == "" {
		return 0, false
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			if !time.Unix(0, t.UnixNano()).Equal(t) {
				return 0, true
			}
			return t.UnixNano(), true
		}
	}
	return 0, false
}
