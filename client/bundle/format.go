package bundle

import (
	"fmt"
	"strings"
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
	write func(*strings.Builder, section) int
}

var layouts = [...]layout{
	XML:      {"xml", ".xml", "application/xml", frame{"<documents>\n", "", "</documents>\n"}, writeXML},
	Markdown: {"markdown", ".md", "text/markdown", frame{}, writeMarkdown},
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

// fields is the metadata that a section has, apart from its source.
func (s section) fields() (present []field) {
	for _, f := range [...]field{
		{"server", s.server}, {"name", s.name}, {"description", s.description}, {"mime_type", s.mimeType},
		{"lines", s.lines}, {"part", s.part}, {"role", s.role}, {"partial", s.partial},
	} {
		if f.value != "" {
			present = append(present, f)
		}
	}
	return present
}

// wrapperRoom is more than most wrappers need, so that a section is written without copying it again.
const wrapperRoom = 512

func write(out *strings.Builder, pieces ...string) {
	for _, piece := range pieces {
		out.WriteString(piece)
	}
}
