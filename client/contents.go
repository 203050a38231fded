package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// eachItem calls decode at each element of an array, or at a lone value that stands in for one.
func (c *Conn) eachItem(uri, field string, array lenient.Value, decode func(*lenient.Scanner) error) error {
	s := lenient.Scan(string(array))
	if !array.IsArray() {
		c.deviate(invalidList, uri, field, "is", describe(array))
		if array.Absent() {
			return nil
		}
		return decode(&s)
	}
	for first := range s.Elements() {
		if first == 'n' {
			c.deviate(invalidEntry, uri, field, "has a null")
		} else if err := decode(&s); err != nil {
			return err
		}
	}
	return nil
}

// decodeContents reads the contents of a resource.
func (c *Conn) decodeContents(uri string, contents lenient.Value) (parts []Part, err error) {
	err = c.eachItem(uri, "contents", contents, func(s *lenient.Scanner) error {
		part, err := c.decodePart(uri, s)
		parts = append(parts, part)
		return err
	})
	return parts, err
}

// decodePart reads a resource's contents, or a content block of a tool or a
// prompt, in which case uri is empty.
func (c *Conn) decodePart(uri string, s *lenient.Scanner) (part Part, err error) {
	var f fields
	var kind, given, text, blob, embedded lenient.Value
	start := s.Mark()
	for field := range s.Members() {
		switch value := s.Value(); field {
		case "type":
			kind = value
		case "uri":
			given = value
		case "mimeType":
			part.MIMEType = f.text(field, value)
		case "mime_type":
			part.MIMEType = cmp.Or(part.MIMEType, value.String())
		case "text":
			text = value
		case "blob", "data":
			blob = cmp.Or(blob, value)
		case "resource":
			embedded = value
		case "_meta":
			part.Meta = f.object(field, value)
		}
	}
	raw := s.Since(start)
	if embedded.IsObject() {
		inner := lenient.Scan(string(embedded))
		return c.decodePart(uri, &inner)
	}
	if part.URI = given.String(); part.URI == "" && uri != "" {
		f.reject("uri", given)
	}
	switch {
	case kind == `"resource_link"`:
		part.Link = true
	case blob.IsString() && (text.Absent() || text == `""`):
		part.Data, part.Blob = blob.String(), true
	case text.IsString():
		part.Data = text.String()
	case !text.Absent():
		f.reject("text", text)
		part.Data = string(text)
	case raw.IsString():
		part.Data = raw.String()
	case uri == "" || !raw.IsObject(): // a kind of block that came after this program
		part.Data, part.MIMEType = string(raw), "application/json"
	default:
		// Servers on the Go SDKs leave out both for an empty file.
		f.reject("text or blob", cmp.Or(blob, text))
		err = checkNoPayload(raw, "text or blob", partMetadata)
	}
	f.report(c, "a content", cmp.Or(uri, part.URI, "(a result)"), raw)
	if err != nil {
		return part, err
	}
	return part, c.finishPart(uri, &part)
}

// finishPart decodes a part's base64, wherever the server put it.
func (c *Conn) finishPart(uri string, part *Part) error {
	part.URI = cmp.Or(part.URI, uri)
	if i := strings.LastIndexByte(part.MIMEType, ';'); i >= 0 && strings.EqualFold(strings.TrimSpace(part.MIMEType[i+1:]), "base64") {
		if !part.Blob {
			c.deviate(base64InText, part.URI, "base64 is sent as text, with the MIME type", part.MIMEType)
		}
		part.MIMEType, part.Blob = strings.TrimSpace(part.MIMEType[:i]), true
	}
	if !part.Blob {
		return nil
	}
	data, spelling, err := decodeBase64(part.Data)
	if err != nil {
		c.deviate(invalidBase64, part.URI, "a blob is not base64:", err.Error())
		return fmt.Errorf("the content is not valid base64 (%w); the server must encode it, or send it as text", err)
	}
	if spelling != "" {
		c.deviate(unusualBase64, part.URI, "a blob "+spelling)
	}
	part.Data = data
	return nil
}

// The members that only describe a part or a result.
var (
	partMetadata = []string{
		"uri", "type", "mimeType", "mime_type", "name", "title", "description", "size", "annotations", "icons", "_meta",
	}
	resultMetadata = []string{"resultType", "ttlMs", "cacheScope", "nextCursor", "next_cursor", "isError", "description", "_meta"}
)

// checkNoPayload is for an object that lacks the member wanted. It may count as empty
// only if it has nothing else that could be its content.
func checkNoPayload(object lenient.Value, wanted string, metadata []string) error {
	for name, value := range object.Members() {
		if !slices.Contains(metadata, name) && !slices.Contains([]lenient.Value{"null", `""`, "[]", "{}", "0", "false"}, value) {
			return fmt.Errorf("the reply has no usable %s, but has %q, which mcpview cannot read", wanted, clip(name, 80))
		}
	}
	return nil
}
