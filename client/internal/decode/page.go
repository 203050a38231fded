package decode

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/bulk"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// List describes the pages of one listing method.
type List[T any] struct {
	Method string
	// field is the member of a result that has the entries.
	field string
	entry func(Decoder, *lenient.Scanner) (T, bool)
}

// The listing methods.
var (
	Resources = List[resource.Resource]{"resources/list", "resources", Decoder.resource}
	Directory = List[resource.Resource]{"resources/directory/read", "resources", Decoder.resource}
	Templates = List[resource.Template]{"resources/templates/list", "resourceTemplates", Decoder.template}
	Tools     = List[resource.Tool]{"tools/list", "tools", Decoder.tool}
	Prompts   = List[resource.Prompt]{"prompts/list", "prompts", Decoder.prompt}
)

// Entries gives add each usable entry of a page, until add returns false. left estimates how many entries remain,
// this one included, so that add can size its slices.
func (l List[T]) Entries(d Decoder, page Result, add func(entry T, left int) bool) error {
	if direct, ok := page.Direct.([]mcp.Resource); ok {
		add := any(add).(func(resource.Resource, int) bool) // only resources are listed directly
		for i := range direct {
			if !add(directResource(&direct[i]), len(direct)-i) {
				break
			}
		}
		return nil
	}
	array, err := l.array(d, page)
	entries := l.entriesOf(d, array)
	if len(array) >= bulk.Large {
		entries = readAhead(entries)
	}
	for each := range entries {
		if !add(each.entry, each.left) {
			break
		}
	}
	return err
}

// listed is an entry, and about how many remain with it.
type listed[T any] struct {
	entry T
	left  int
}

func (l List[T]) entriesOf(d Decoder, array lenient.Value) iter.Seq[listed[T]] {
	return func(yield func(listed[T]) bool) {
		s := lenient.Scan(string(array))
		count := 0
		for range s.Elements() {
			entry, usable := l.entry(d, &s)
			count++
			averageSize := max(1, s.Mark()/count)
			if usable && !yield(listed[T]{entry, 1 + (len(array)-s.Mark())/averageSize}) {
				return
			}
		}
	}
}

// array finds the entries of a page.
func (l List[T]) array(d Decoder, page Result) (lenient.Value, error) {
	array := page.Get(l.field)
	if array.IsArray() {
		return array, nil
	}
	d.Deviations.Add(deviation.InvalidList, "", l.Method, "has", l.field, describe(array))
	switch snakeCase := page.Get("resource_templates"); {
	case page.Raw.IsArray(): // The handler's return value was sent without its wrapper.
		return page.Raw, nil
	case array.Get("uri") != "" || array.Get("name") != "": // A list of one was collapsed.
		return "[" + array + "]", nil
	case array == "" && l.Method == Templates.Method && snakeCase.IsArray():
		return snakeCase, nil
	case array.IsString() && !strings.ContainsAny(string(array), "[{"): // A word such as "none" holds no entry.
		return "", nil
	}
	return "", checkEmpty(page.Raw, l.field, resultMetadata)
}

// NextCursor is the cursor exactly as it must be sent back, or empty on the last page. A cursor of another type than
// string is kept, since its server will expect it so.
func (l List[T]) NextCursor(d Decoder, page Result) lenient.Value {
	cursor := page.Get("nextCursor")
	if snakeCase := page.Get("next_cursor"); cursor.Absent() && !snakeCase.Absent() {
		d.Deviations.Add(deviation.InvalidCursor, "", l.Method, "spells nextCursor as next_cursor")
		cursor = snakeCase
	}
	if cursor != "" && !cursor.IsString() {
		d.Deviations.Add(deviation.InvalidCursor, "", l.Method, "has the nextCursor", string(cursor))
	}
	if cursor.Absent() || cursor == "false" {
		return ""
	}
	return cursor
}

// unsetCursors are how languages print a cursor that was never set.
var unsetCursors = []string{
	`""`, `0`, `-1`, `"0"`, `"-1"`, `"null"`, `"none"`, `"nil"`, `"undefined"`, `"false"`, `{}`, `[]`,
}

// MayMeanEnd reports a cursor that some servers mean, and others send in place of none. Only the reply to it can tell.
func MayMeanEnd(cursor lenient.Value) bool {
	return slices.ContainsFunc(unsetCursors, func(unset string) bool {
		return strings.EqualFold(unset, string(cursor))
	})
}

// RefusesCursor tells a server that does not know a cursor from one that failed to make the page.
func RefusesCursor(err error) bool {
	refusal, ok := errors.AsType[*resource.RPCError](err)
	if !ok || refusal.Code == resource.CodeInternalError {
		return false
	}
	return refusal.Code == resource.CodeInvalidParams || strings.Contains(strings.ToLower(refusal.Message), "cursor")
}
