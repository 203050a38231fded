package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// syntax is the set of ways in which a client's files refer to variables.
type syntax int

const (
	shellBraces  syntax = 1 << iota // ${V} and ${V:-default}
	shellBare                       // $V
	editorBraces                    // ${env:V}, ${input:id}, ${userHome}, ${workspaceFolder}
)

var references = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^}]*\}|\$[A-Za-z_][A-Za-z0-9_]*`)
})

// expander replaces variables, and collects the names of those that it reads and of those that have no value.
type expander struct {
	source      *source
	read, unset []string
}

// expand makes one pass: a value is never searched for more variables.
func (e *expander) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return references().ReplaceAllStringFunc(text, func(reference string) string {
		if value, ok := e.resolve(reference); ok {
			return value
		}
		return reference
	})
}

// resolve reports false for what is no variable in this client's files.
func (e *expander) resolve(reference string) (string, bool) {
	syntax := e.source.client.syntax
	if reference[1] != '{' {
		if syntax&shellBare == 0 {
			return "", false
		}
		return e.environment(reference[1:]), true
	}
	inner := reference[2 : len(reference)-1]
	if syntax&editorBraces != 0 {
		if value, ok := e.resolveEditor(inner); ok {
			return value, true
		}
	}
	name, fallback, hasFallback := strings.Cut(inner, ":-")
	if syntax&shellBraces == 0 || !isVariableName(name) {
		return "", false
	}
	if hasFallback && os.Getenv(name) == "" {
		e.read = append(e.read, name)
		return fallback, true
	}
	return e.environment(name), true
}

func (e *expander) resolveEditor(inner string) (string, bool) {
	if name, ok := strings.CutPrefix(inner, "env:"); ok {
		return e.environment(name), true
	}
	if id, ok := strings.CutPrefix(inner, "input:"); ok {
		name := inputVariable(id)
		if fallback, ok := e.source.inputs[id]; ok && os.Getenv(name) == "" {
			return fallback, true
		}
		return e.environment(name), true
	}
	switch inner {
	case "userHome":
		home, _ := os.UserHomeDir()
		return home, true
	case "workspaceFolder", "workspaceRoot":
		return e.source.workspace, true
	case "workspaceFolderBasename":
		return filepath.Base(e.source.workspace), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

func (e *expander) environment(name string) string {
	e.read = append(e.read, name)
	value, ok := os.LookupEnv(name)
	if !ok && !slices.Contains(e.unset, name) {
		e.unset = append(e.unset, name)
	}
	return value
}

// path expands a file's name, with ~ for the home folder.
func (e *expander) path(text string) string {
	text = e.expand(text)
	if text == "~" || strings.HasPrefix(text, "~/") {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, text[1:])
	}
	return text
}

// absolute expands a path that is relative to the project or, in mcpview's own format, to the file.
func (e *expander) absolute(text string) string {
	path := e.path(text)
	switch {
	case filepath.IsAbs(path):
		return path
	case e.source.client == mcpview || e.source.client == unknown:
		return filepath.Join(filepath.Dir(e.source.path), path)
	}
	return filepath.Join(e.source.workspace, path)
}

func (e *expander) err() error {
	switch len(e.unset) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("the environment variable %s is not set; set it and try again", e.unset[0])
	}
	slices.Sort(e.unset)
	return fmt.Errorf("the environment variables %s are not set; set them and try again", strings.Join(e.unset, ", "))
}

// inputVariable is where the answer to one of VS Code's prompts is looked for.
func inputVariable(id string) string {
	return "MCPVIEW_INPUT_" + strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, id)
}

func isVariableName(name string) bool {
	return name != "" && !unicode.IsDigit(rune(name[0])) && strings.TrimFunc(name, isNameRune) == ""
}

func isNameRune(r rune) bool {
	return r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
