package decode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// eachElement calls decode at each element of an array, or at a lone value that was sent in place of one.
func (d Decoder) eachElement(uri, field string, array lenient.Value, decode func(*lenient.Scanner) error) error {
	s := lenient.Scan(string(array))
	if !array.IsArray() {
		d.Deviations.Add(deviation.InvalidList, uri, field, "is", describe(array))
		if array.Absent() {
			return nil
		}
		return decode(&s)
	}
	for firstByte := range s.Elements() {
		if firstByte == 'n' {
			d.Deviations.Add(deviation.InvalidEntry, uri, field, "has a null")
		} else if err := decode(&s); err != nil {
			return err
		}
	}
	return nil
}

// parts reads the contents of a resource or, if uri is empty, the content blocks of a tool or a prompt.
func (d Decoder) parts(uri string, contents lenient.Value) (parts []resource.Part, err error) {
	err = d.eachElement(uri, "contents", contents, func(s *lenient.Scanner) error {
		part, err := d.part(uri, s)
		parts = append(parts, part)
		return err
	})
	return parts, err
}

func (d Decoder) part(uri string, s *lenient.Scanner) (part resource.Part, err error) {
	var f fields
	var kind, ownURI, text, blob, embedded lenient.Value
	start := s.Mark()
	for field := range s.Members() {
		switch value := s.Value(); field {
		case "type":
			kind = value
		case "uri":
			ownURI = value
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
		return d.part(uri, &inner)
	}
	part.URI = ownURI.String()
	if part.URI == "" && uri != "" {
		f.reject("uri", ownURI)
	}
	switch {
	case kind == `"resource_link"`:
		part.Link = true
	case blob.IsString() && (text.Absent() || text == `""`): // Typed languages send both, with the other empty.
		part.Data, part.Blob = blob.String(), true
	case text.IsString():
		part.Data = text.String()
	case !text.Absent(): // The server forgot to turn its JSON into a string.
		f.reject("text", text)
		part.Data = string(text)
	case raw.IsString():
		part.Data = raw.String()
	case uri == "" || !raw.IsObject(): // A kind of block that is newer than mcpview is shown as it came.
		part.Data, part.MIMEType = string(raw), "application/json"
	default: // Servers on the Go SDKs leave out both for an empty file.
		f.reject("text or blob", cmp.Or(blob, text))
		err = checkEmpty(raw, "text or blob", partMetadata)
	}
	d.report(&f, "a content", cmp.Or(uri, part.URI, "(a result)"), raw)
	if err != nil {
		return part, err
	}
	part.URI = cmp.Or(part.URI, uri)
	return d.withoutBase64(part)
}

// withoutBase64 decodes a part's base64, wherever the server put it.
func (d Decoder) withoutBase64(part resource.Part) (resource.Part, error) {
	// Some servers write the type as in a data: URL, and then send the base64 as text.
	i := strings.LastIndexByte(part.MIMEType, ';')
	if i >= 0 && strings.EqualFold(strings.TrimSpace(part.MIMEType[i+1:]), "base64") {
		if !part.Blob {
			d.Deviations.Add(
				deviation.Base64InText, part.URI, "base64 is sent as text, with the MIME type", part.MIMEType,
			)
		}
		part.MIMEType, part.Blob = strings.TrimSpace(part.MIMEType[:i]), true
	}
	if !part.Blob {
		return part, nil
	}
	data, spelling, err := decodeBase64(part.Data)
	if err != nil {
		d.Deviations.Add(deviation.InvalidBase64, part.URI, "a blob is not base64:", err.Error())
		const format = "the content is not valid base64 (%w); the server must encode it, or send it as text"
		return part, fmt.Errorf(format, err)
	}
	if spelling != "" {
		d.Deviations.Add(deviation.UnusualBase64, part.URI, "a blob "+spelling)
	}
	part.Data = data
	return part, nil
}
