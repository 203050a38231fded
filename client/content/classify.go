package content

import (
	"errors"
	"io"
	"path"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/go-json-experiment/json/jsontext"
)

// MediaType returns a MIME type in lower case, without its parameters.
func MediaType(mimeType string) string {
	mediaType, _, _ := strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// IsGenericType reports whether a MIME type is missing, or is one that servers give to anything.
func IsGenericType(mimeType string) bool {
	mediaType := MediaType(mimeType)
	return mediaType == "" || mediaType == "text/plain" || mediaType == "application/octet-stream"
}

// Sniff returns the media type that data's first bytes suggest.
func Sniff(data string) string { return MediaType(mimetype.Detect(head(data)).String()) }

// Extension returns a file name's extension in lower case, with its dot. For a URI, pass resource.FileName of it.
func Extension(fileName string) string { return strings.ToLower(path.Ext(fileName)) }

// ExtensionOfType returns the usual extension of a MIME type, with its dot, or "" if it has none.
func ExtensionOfType(mimeType string) string {
	if known := mimetype.Lookup(MediaType(mimeType)); known != nil {
		return known.Extension()
	}
	return ""
}

// JSONKind says whether content is JSON, and of which form.
type JSONKind int

// The kinds of JSON.
const (
	NotJSON JSONKind = iota
	JSONDocument
	JSONLines
)

// ClassifyJSON says what kind of JSON some text is meant to be; it may still have syntax errors. A specific MIME
// type is believed. With a generic one the file name decides, and then the text, which may be parsed whole.
func ClassifyJSON(mimeType, fileName, text string) JSONKind {
	generic := IsGenericType(mimeType)
	switch {
	case declaresJSONLines(mimeType, fileName), generic && startsAsJSONLines(text):
		return JSONLines
	case IsJSONType(mimeType), generic && (Extension(fileName) == ".json" || isJSONObjectOrArray(text)):
		return JSONDocument
	}
	return NotJSON
}

// IsJSONType reports whether a MIME type stands for one JSON document.
func IsJSONType(mimeType string) bool {
	mediaType := MediaType(mimeType)
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

// DeclaresJSON reports whether either the MIME type or the file name says JSON or JSON Lines.
func DeclaresJSON(mimeType, fileName string) bool {
	return IsJSONType(mimeType) || Extension(fileName) == ".json" || declaresJSONLines(mimeType, fileName)
}

func declaresJSONLines(mimeType, fileName string) bool {
	mediaType, extension := MediaType(mimeType), Extension(fileName)
	for _, suffix := range [...]string{"jsonl", "ndjson", "jsonlines"} {
		if strings.HasSuffix(mediaType, suffix) || strings.HasSuffix(extension, suffix) {
			return true
		}
	}
	return false
}

// StartsAsJSON reports whether text opens an object or an array.
func StartsAsJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && (text[0] == '{' || text[0] == '[')
}

// LooksLikeJSON reports whether text opens an object or an array, and has no syntax error in its first kilobyte.
func LooksLikeJSON(text string) bool {
	start := text[:min(len(text), 1024)]
	if !StartsAsJSON(start) {
		return false
	}
	decoder := jsontext.NewDecoder(strings.NewReader(start), LenientJSON)
	for {
		if err := decoder.SkipValue(); err != nil {
			wasCut := len(start) < len(text)
			return errors.Is(err, io.EOF) || wasCut && errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

// startsAsJSONLines reports whether each of the first two lines is a document.
func startsAsJSONLines(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return isJSONObjectOrArray(second) && isJSONObjectOrArray(first)
}

func isJSONObjectOrArray(text string) bool {
	return StartsAsJSON(text) && jsontext.Value(text).IsValid(LenientJSON)
}
