package config

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// SaveTheme sets the theme in config.toml, and changes nothing else in the file.
func SaveTheme(name string) error {
	return editSettings(func(file settingsText) ([]byte, error) {
		changed := file.withTheme(strconv.Quote(name))
		var after ownDocument
		if err := toml.Unmarshal(changed, &after); err != nil || after.Theme != name {
			return nil, fmt.Errorf("cannot set the theme in %s; set it by hand", file.path)
		}
		return changed, nil
	})
}

// withTheme puts a quoted name in place of the theme's value, or else on a new line above the first setting.
func (f settingsText) withTheme(quoted string) []byte {
	firstLine, gap := len(f.text), ""
	var parser unstable.Parser
	for parser.Reset(f.text); parser.NextExpression(); {
		node := parser.Expression()
		key := node.Key()
		key.Next()
		if offset := int(key.Node().Raw.Offset); offset < firstLine {
			firstLine = lineStart(f.text, offset)
			if node.Kind != unstable.KeyValue {
				gap = f.newline
			}
		}
		if node.Kind != unstable.KeyValue {
			break // All that follows belongs to a table.
		}
		if strings.EqualFold(string(key.Node().Data), "theme") {
			value := node.Value().Raw
			return slices.Concat(f.text[:value.Offset], []byte(quoted), f.text[value.Offset+value.Length:])
		}
	}
	line := "theme = " + quoted + f.newline + gap
	if firstLine < len(f.text) {
		firstLine = aboveComments(f.text, firstLine)
	} else if lineStart(f.text, len(f.text)) < len(f.text) {
		line = f.newline + line
	}
	return slices.Concat(f.text[:firstLine], []byte(line), f.text[firstLine:])
}

// aboveComments moves from the start of a line to that of the comments directly above it, which describe it.
func aboveComments(text []byte, start int) int {
	for start > 0 {
		above := lineStart(text, start-1)
		if !bytes.HasPrefix(bytes.TrimSpace(text[above:start]), []byte("#")) {
			break
		}
		start = above
	}
	return start
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }
