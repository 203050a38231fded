package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// Format is how a context is written. It can be a command-line flag.
type Format int

// The formats.
const (
	XML Format = iota
	Markdown
	JSON
)

// frame is what surrounds the sections of a format.
//
// Each string here, and each section, ends with a line break and starts with neither a blank line
// nor a slash. No token then spans two pieces, so the counts of the pieces add up to that of the whole.
type frame struct{ head, between, tail string }

type layout struct {
	name, extension, mimeType string
	frame
	// write returns an offset on the line where the section's text starts.
	write func(*strings.Builder, Section) int
}

var layouts = [...]layout{
	XML:      {"xml", ".xml", "application/xml", frame{"<documents>\n", "", "</documents>\n"}, writeXML},
	Markdown: {"markdown", ".md", "text/markdown", frame{markdownHead, "", ""}, writeMarkdown},
	JSON:     {"json", ".json", "application/json", frame{"[\n", "  },\n", "  }\n]\n"}, writeJSON},
}

func (f Format) layout() *layout { return &layouts[f] }

func (f Format) String() string { return f.layout().name }

// Extension is that of a file in the format, with its dot.
func (f Format) Extension() string { return f.layout().extension }

// MIMEType is that of the format.
func (f Format) MIMEType() string { return f.layout().mimeType }

// Next is the format after this one, and the first after the last.
func (f Format) Next() Format { return (f + 1) % Format(len(layouts)) }

// FormatNames lists the formats.
func FormatNames() (names []string) {
	for _, layout := range layouts {
		names = append(names, layout.name)
	}
	return names
}

// Set chooses a format by its name or extension.
func (f *Format) Set(name string) error {
	for i, layout := range layouts {
		if strings.EqualFold(name, layout.name) || strings.EqualFold(name, layout.extension[1:]) {
			*f = Format(i)
			return nil
		}
	}
	return fmt.Errorf("the formats are %s", strings.Join(FormatNames(), ", "))
}

// Type names the value in a flag's help.
func (Format) Type() string { return "FORMAT" }

type field struct{ name, value string }

func present(fields ...field) []field {
	return slices.DeleteFunc(fields, func(f field) bool { return f.value == "" })
}

// allFields is the metadata that a section has, apart from its URI and its type.
func (s Section) allFields() []field {
	return present(
		field{"server", s.server}, field{"name", s.name}, field{"description", s.description},
		field{"lines", s.lines}, field{"part", s.part}, field{"role", s.role}, field{"partial", s.partial},
		field{"converted_from", s.convertedFrom},
	)
}

// leanFields is the metadata that tells a model something which the short name does not.
func (s Section) leanFields() []field {
	name, mimeType := s.name, s.mimeType
	if strings.Contains(s.source, name) || strings.Contains(s.uri, name) {
		name = ""
	}
	isFile := strings.HasPrefix(s.uri, "file:") || language(s.uri) != ""
	if isFile || s.convertedFrom != "" || content.IsGenericType(mimeType) {
		mimeType = ""
	}
	// A table's header and partial field say all that its description does, and a pipe that ended is just a file.
	description := s.description
	isWholePipe := strings.HasPrefix(s.uri, "mcp://stream/") && strings.HasSuffix(description, " (ended)") &&
		!strings.Contains(description, "dropped")
	if s.convertedFrom == fromTable || isWholePipe {
		description = ""
	}
	return present(
		field{"name", name}, field{"description", description}, field{"mime_type", mimeType},
		field{"part", s.part}, field{"role", s.role}, field{"partial", s.partial},
		field{"converted_from", s.convertedFrom},
	)
}

// wrapperRoom is more than most wrappers need, so that a section is written without copying it again.
const wrapperRoom = 512

func write(out *strings.Builder, pieces ...string) {
	for _, piece := range pieces {
		out.WriteString(piece)
	}
}
