package client

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/internal/lenient"
)

const (
	headerAnnotation = "x-mcp-header"
	maxSchemaDepth   = 64
)

// headerValue spells any text so that it stays one header's value.
func headerValue(text string) string {
	const opening, closing = "=?base64?", "?="
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) || strings.TrimSpace(text) != text ||
		strings.HasPrefix(text, opening) && strings.HasSuffix(text, closing) {
		return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
	}
	return text
}

// mirroredArguments maps each header that a tool's schema asks for to the path of its argument.
func mirroredArguments(schema lenient.Value) (map[string][]string, error) {
	if !strings.Contains(string(schema), headerAnnotation) {
		return nil, nil
	}
	paths := map[string][]string{}
	return paths, findMirrored(paths, schema, nil, true, 0)
}

// findMirrored walks a schema; direct says that only properties led to it.
func findMirrored(paths map[string][]string, schema lenient.Value, path []string, direct bool, depth int) error {
	if depth > maxSchemaDepth {
		return errors.New("its schema is nested too deeply")
	}
	var problems []error
	for element := range schema.Elements() {
		problems = append(problems, findMirrored(paths, element, nil, false, depth+1))
	}
	for keyword, value := range schema.Members() {
		switch keyword {
		case "properties":
			for name, property := range value.Members() {
				problems = append(problems, findMirrored(paths, property, append(slices.Clip(path), name), direct, depth+1))
			}
		case headerAnnotation:
			name := http.CanonicalHeaderKey("Mcp-Param-" + value.String())
			if !direct || path == nil || !isToken(value.String()) || paths[name] != nil || !isPrimitive(schema.Get("type")) {
				return fmt.Errorf("%s %s is not allowed there", headerAnnotation, describe(value))
			}
			paths[name] = path
		case "default", "const", "enum", "examples": // data, not schemas
		default:
			problems = append(problems, findMirrored(paths, value, nil, false, depth+1))
		}
	}
	return errors.Join(problems...)
}

func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

func isPrimitive(kind lenient.Value) bool {
	kinds := words(kind)
	if !kind.IsArray() {
		kinds = []string{kind.String()}
	}
	return !slices.ContainsFunc(kinds, func(kind string) bool {
		return kind != "string" && kind != "integer" && kind != "boolean" && kind != "null"
	})
}

func argumentHeaders(schema, arguments lenient.Value) http.Header {
	header := http.Header{}
	paths, _ := mirroredArguments(schema) // where headers matter, such a tool is not listed
	for name, path := range paths {
		value := arguments.Get(path...)
		if number, ok := value.Number(); ok && !value.IsString() {
			header.Set(name, strconv.FormatFloat(number, 'f', -1, 64))
		} else if !value.Absent() {
			header.Set(name, headerValue(value.Word()))
		}
	}
	return header
}
