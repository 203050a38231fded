// Package replay answers requests from a snapshot. It starts nothing and contacts nothing.
package replay

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// The first page of resources is small, so that a browser has something to show at once.
const firstPageSize, pageSize = 500, 5000

// File implements embeddedserver.Replay.
type File struct{ *snapshot.File }

// Snapshot implements embeddedserver.Replay.
func (f File) Snapshot() *resource.Snapshot { return f.About() }

// Result implements embeddedserver.Replay.
func (f File) Result(method string, params lenient.Value) (lenient.Object, *resource.RPCError) {
	uri, cursor := params.Get("uri").String(), params.Get("cursor").Word()
	switch method {
	case "resources/read":
		return f.read(uri)
	case "resources/list":
		return page(f.Resources(""), cursor, f.Gap(snapshot.Resource))
	case "resources/directory/read":
		return page(f.children(uri), cursor, "")
	case "resources/templates/list":
		return f.list(snapshot.Template, "resourceTemplates", cursor)
	case "tools/list":
		return f.list(snapshot.Tool, "tools", cursor)
	case "prompts/list":
		return f.list(snapshot.Prompt, "prompts", cursor)
	case "skills/list":
		return f.list(snapshot.Skill, "skills", cursor)
	case "skills/get":
		return f.skill(uri)
	case "tools/call":
		return nil, cannot("run a tool")
	case "prompts/get":
		return nil, cannot("fill in a prompt")
	}
	return nil, nil
}

func cannot(what string) *resource.RPCError {
	message := "this is a snapshot, which cannot " + what + ": it holds only the definition; use the live server"
	return &resource.RPCError{Code: resource.CodeInternalError, Message: message}
}

var badCursor = &resource.RPCError{Code: resource.CodeInvalidParams, Message: "the cursor is not valid"}

func notFound(uri string) *resource.RPCError {
	refusal := resource.RefusalFor(resource.ErrNotFound)
	data := lenient.Object{}.With("uri", lenient.Quote(uri)).With("reason", lenient.Quote(refusal.Reason))
	return &resource.RPCError{Code: refusal.Code, Message: "it is not in the snapshot", Data: data.Value().JSON()}
}

func (f File) list(kind snapshot.Kind, member, cursor string) (lenient.Object, *resource.RPCError) {
	if cursor != "" {
		return nil, badCursor
	}
	return withGap(lenient.Object{{Name: member, Value: lenient.Array(f.Definitions(kind))}}, f.Gap(kind)), nil
}

// page takes an offset for a cursor.
func page(all []snapshot.Stored, cursor, gap string) (lenient.Object, *resource.RPCError) {
	offset, err := strconv.Atoi("0" + cursor)
	if err != nil || offset > len(all) {
		return nil, badCursor
	}
	size := pageSize
	if offset == 0 {
		size = firstPageSize
	}
	entries := make([]lenient.Value, min(size, len(all)-offset))
	for i := range entries {
		entries[i] = all[offset+i].Entry
	}
	result := lenient.Object{{Name: "resources", Value: lenient.Array(entries)}}
	if next := offset + len(entries); next < len(all) {
		return result.With("nextCursor", lenient.Quote(strconv.Itoa(next))), nil
	}
	return withGap(result, gap), nil
}

// withGap tells of a gap in _meta, since many clients drop a listing that fails.
func withGap(result lenient.Object, gap string) lenient.Object {
	if gap == "" {
		return result
	}
	problem := "it failed when the snapshot was taken: " + gap
	return result.With("_meta", lenient.Encode(map[string][]string{resource.MetaProblems: {problem}}))
}

func (f File) children(directory string) (children []snapshot.Stored) {
	prefix := strings.TrimSuffix(directory, "/") + "/"
	for _, stored := range f.Resources(prefix) {
		if name := strings.TrimSuffix(stored.URI[len(prefix):], "/"); name != "" && !strings.Contains(name, "/") {
			children = append(children, stored)
		}
	}
	return children
}

func (f File) skill(uri string) (lenient.Object, *resource.RPCError) {
	skills := f.Definitions(snapshot.Skill)
	i := slices.IndexFunc(skills, func(skill lenient.Value) bool { return skill.Get("uri").String() == uri })
	if i < 0 {
		return nil, notFound(uri)
	}
	return lenient.Object{{Name: "skill", Value: skills[i]}}, nil
}

func (f File) read(uri string) (lenient.Object, *resource.RPCError) {
	parts, err := f.Read(uri)
	if failure, wasRecorded := errors.AsType[*snapshot.Failure](err); wasRecorded {
		code := cmp.Or(failure.Code, resource.CodeInternalError)
		return nil, &resource.RPCError{Code: code, Message: snapshot.UnreadPrefix + failure.Message}
	}
	switch {
	case errors.Is(err, resource.ErrNotFound):
		return nil, notFound(uri)
	case err != nil:
		return nil, &resource.RPCError{Code: resource.CodeInternalError, Message: err.Error()}
	}
	contents := make([]lenient.Value, len(parts))
	for i, part := range parts {
		contents[i] = wirePart(part)
	}
	return lenient.Object{{Name: "contents", Value: lenient.Array(contents)}}, nil
}

func wirePart(part resource.Part) lenient.Value {
	out := append([]byte(`{"uri":`), lenient.Quote(part.URI)...)
	if part.MIMEType != "" {
		out = append(append(out, `,"mimeType":`...), lenient.Quote(part.MIMEType)...)
	}
	if part.Meta != nil {
		out = append(append(out, `,"_meta":`...), part.Meta...)
	}
	switch {
	case part.Link:
		out = append(out, `,"type":"resource_link"`...)
	case part.Blob:
		out = append(base64.StdEncoding.AppendEncode(append(out, `,"blob":"`...), []byte(part.Data)), '"')
	default:
		out = appendText(append(out, `,"text":`...), part.Data)
	}
	return lenient.Value(append(out, '}'))
}

// appendText quotes a text. Bytes that are not UTF-8 stay as the server sent them.
func appendText(out []byte, text string) []byte {
	if utf8.ValidString(text) {
		out, _ = jsontext.AppendQuote(out, text)
		return out
	}
	out = append(out, '"')
	for _, b := range []byte(text) {
		if b < ' ' || b == '"' || b == '\\' {
			escaped := lenient.Quote(string(b))
			out = append(out, escaped[1:len(escaped)-1]...)
		} else {
			out = append(out, b)
		}
	}
	return append(out, '"')
}
