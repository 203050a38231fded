package themes

import (
	"errors"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// file is a theme as it is written. docs/themes.md describes the format.
type file struct {
	Extends string            `toml:"extends"`
	Dark    *bool             `toml:"dark"`
	Palette map[string]string `toml:"palette"`
	Roles   map[string]string `toml:"roles"`

	source, text string
	builtin      bool
}

func parse(source string, data []byte) (*file, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	f := &file{source: source, text: text}
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return nil, fmt.Errorf("%s:%d: unknown setting %q; a theme has extends, dark, [palette] and [roles]",
			source, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("%s:%d: %w", source, line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return f, nil
}

// base names the built-in theme that fills in what the file leaves out.
func (f *file) base() string {
	switch {
	case f.builtin && f.source == defaultName(true):
		return ""
	case f.Extends != "":
		return f.Extends
	}
	return defaultName(f.builtin || f.Dark == nil || *f.Dark)
}

// errorAt adds the line on which a table sets a key.
func (f *file) errorAt(table, key string, err error) error {
	within := table == ""
	for i, line := range strings.Split(f.text, "\n") {
		name, _, _ := strings.Cut(line, "=")
		within = within || strings.Contains(name, "["+table+"]")
		if within && strings.Trim(name, " \t\"'") == key {
			return fmt.Errorf("%s:%d: %w", f.source, i+1, err)
		}
	}
	return fmt.Errorf("%s: %w", f.source, err)
}

// build lays files over each other. Palettes are merged first, so that a new
// colour also reaches the roles that are inherited.
func build(name string, layers []*file) (*Theme, error) {
	theme, palette := &Theme{Name: name}, map[string]color.Color{}
	for _, layer := range layers {
		if layer.Dark != nil {
			theme.Dark = *layer.Dark
		}
		for _, key := range slices.Sorted(maps.Keys(layer.Palette)) {
			colour, err := parseColour(strings.ToLower(layer.Palette[key]), nil)
			if err != nil {
				return nil, layer.errorAt("palette", key, err)
			}
			palette[strings.ToLower(key)] = colour
		}
	}
	roles := theme.roles()
	for _, layer := range layers {
		for _, key := range slices.Sorted(maps.Keys(layer.Roles)) {
			role, known := roles[strings.ToLower(key)]
			if !known {
				all := strings.Join(slices.Sorted(maps.Keys(roles)), ", ")
				return nil, layer.errorAt("roles", key, fmt.Errorf("unknown role %q; the roles are %s", key, all))
			}
			var err error
			*role, err = parseStyle(layer.Roles[key], palette)
			if err != nil {
				return nil, layer.errorAt("roles", key, err)
			}
		}
	}
	return theme, nil
}

// parseStyle reads words such as "bold red on #101010".
func parseStyle(text string, palette map[string]color.Color) (style Style, err error) {
	target := &style.Foreground
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		switch word {
		case "bold":
			style.Bold = true
		case "italic":
			style.Italic = true
		case "underline":
			style.Underline = true
		case "reverse":
			style.Reverse = true
		case "on":
			target = &style.Background
		default:
			*target, err = parseColour(word, palette)
			if err != nil {
				return Style{}, err
			}
		}
	}
	return style, nil
}

func parseColour(word string, palette map[string]color.Color) (color.Color, error) {
	if colour, ok := palette[word]; ok || word == "default" {
		return colour, nil
	}
	if digits, ok := strings.CutPrefix(word, "#"); ok && len(digits) == 6 {
		if rgb, err := strconv.ParseUint(digits, 16, 24); err == nil {
			return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}, nil
		}
	}
	index, err := strconv.ParseUint(word, 10, 8)
	switch {
	case err != nil:
		return nil, fmt.Errorf(
			`%q is not a colour; write "#rrggbb", 0 to 255, "default", or in a role a name from the palette`, word)
	case index < 16:
		return ansi.BasicColor(index), nil
	}
	return ansi.IndexedColor(index), nil
}
