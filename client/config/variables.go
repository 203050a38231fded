package config

import (
	"cmp"
	"fmt"
	"net/url"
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
	fileBraces                      // ${file:path}
	plainBraces                     // {env:V} and {file:path}
	declaredOnly                    // $V and ${V}, if the definition declares V
)

var references = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^}]*\}|\$[A-Za-z_][A-Za-z0-9_]*|\{(?:env|file):[^}]+\}`)
})

// editorOnly matches the variables that only a running editor has a value for.
var editorOnly = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(config|command|extensionInstallFolder|workspaceFolder(Basename)?):|` +
		`^(file(Basename|BasenameNoExtension|Dirname|DirnameBasename|Extname|WorkspaceFolder)?|` +
		`relativeFile(Dirname)?|lineNumber|columnNumber|selectedText|execPath|defaultBuildTask)$`)
})

// expander replaces variables, and collects what it reads and what has no value.
type expander struct {
	source *source
	// own and declared are a definition's variables under declaredOnly: those with values, and those without.
	own      map[string]scalar
	declared []string
	// skipsFiles takes the files that are referred to as empty.
	skipsFiles bool

	read, unset, files []string
	// fromProject has the values that came from the project's env file.
	fromProject map[string]string
	failure     error
}

// expand makes one pass: a value is never searched for more variables.
func (e *expander) expand(text string) string {
	// An unset $word is more likely part of a password or a query than a variable, unless it looks just like one.
	return e.replace(text, func(word string, followsName bool) bool {
		return followsName || word != strings.ToUpper(word)
	})
}

// argument is expand, but keeps every unset $WORD, since an argument may be a script.
func (e *expander) argument(text string) string {
	text = e.replace(text, func(string, bool) bool { return true })
	if e.source.client.expandsTilde {
		return expandTilde(text)
	}
	return text
}

func (e *expander) replace(text string, keepsUnset func(word string, followsName bool) bool) string {
	if !strings.ContainsAny(text, "${") {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range references().FindAllStringIndex(text, -1) {
		reference, followsName := text[at[0]:at[1]], at[0] > 0 && isNameRune(rune(text[at[0]-1]))
		if value, ok := e.resolve(reference, keepsUnset(reference, followsName)); ok {
			out.WriteString(text[done:at[0]] + value)
			done = at[1]
		}
	}
	return out.String() + text[done:]
}

// resolve reports false for what is no variable in this client's files.
func (e *expander) resolve(reference string, keepsUnset bool) (string, bool) {
	syntax := e.source.client.syntax
	inner, hasBraces := strings.CutPrefix(strings.TrimPrefix(reference, "$"), "{")
	inner = strings.TrimSuffix(inner, "}")
	kind, rest, hasKind := strings.Cut(inner, ":")
	switch {
	case syntax&declaredOnly != 0:
		return e.resolveDeclared(strings.TrimSpace(inner))
	case syntax&plainBraces != 0 && hasKind && kind == "env":
		return strings.TrimSuffix(reference, "{"+inner+"}") + e.environment(rest), true
	case syntax&plainBraces != 0 && hasKind && kind == "file":
		return strings.TrimSuffix(reference, "{"+inner+"}") + e.fileText(rest), true
	case reference[0] != '$', !hasBraces && syntax&shellBare == 0:
		return "", false
	case !hasBraces && keepsUnset:
		return e.lookUp(inner)
	case !hasBraces:
		return e.environment(inner), true
	case syntax&fileBraces != 0 && hasKind && kind == "file":
		return e.fileText(rest), true
	}
	return e.resolveBraces(inner)
}

func (e *expander) resolveBraces(inner string) (string, bool) {
	syntax := e.source.client.syntax
	if syntax&editorBraces != 0 {
		if value, ok := e.resolveEditor(inner); ok {
			return value, true
		}
	}
	if name, fallback, hasFallback := strings.Cut(inner, ":-"); syntax&shellBraces != 0 && isVariableName(name) {
		if hasFallback {
			value, _ := e.lookUp(name)
			return cmp.Or(value, fallback), true
		}
		return e.environment(name), true
	}
	if syntax&editorBraces != 0 && editorOnly().MatchString(inner) {
		const format = "mcpview does not support the variable ${%s}; write its value in its place"
		e.failure = cmp.Or(e.failure, fmt.Errorf(format, inner))
	}
	return "", false
}

func (e *expander) resolveDeclared(name string) (string, bool) {
	if value, ok := e.own[name]; ok {
		return string(value), true
	}
	if name != "" && slices.Contains(e.declared, name) {
		return e.environment(name), true
	}
	return "", false
}

// fileText is the content of a file whose path starts at the folder of the definition's.
func (e *expander) fileText(path string) string {
	e.files = append(e.files, path)
	if e.skipsFiles {
		return ""
	}
	path = expandTilde(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(e.source.path), path)
	}
	text, err := readText(path)
	e.failure = cmp.Or(e.failure, err)
	return strings.TrimSpace(string(text))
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
	// The project is the only folder that mcpview knows the name of.
	switch strings.TrimSuffix(inner, ":"+filepath.Base(e.source.workspace)) {
	case "userHome":
		home, _ := os.UserHomeDir()
		return home, true
	case "workspaceFolder", "workspaceRoot", "cwd":
		return e.source.workspace, true
	case "workspaceFolderBasename":
		return filepath.Base(e.source.workspace), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

// lookUp reads a variable that need not be set.
func (e *expander) lookUp(name string) (string, bool) {
	e.read = append(e.read, name)
	if name != "" && name == e.source.client.projectVariable {
		return e.source.workspace, true
	}
	if value, ok := os.LookupEnv(name); ok {
		return value, true
	}
	if value, ok := e.source.projectEnv[name]; ok {
		if e.fromProject == nil {
			e.fromProject = map[string]string{}
		}
		e.fromProject[name] = value
		return value, true
	}
	value, ok := e.source.homeEnv[name]
	return value, ok
}

// environment reads a variable that must be set.
func (e *expander) environment(name string) string {
	value, ok := e.lookUp(name)
	if !ok && !slices.Contains(e.unset, name) {
		e.unset = append(e.unset, name)
	}
	return value
}

// path expands a file's name, with ~ for the home folder.
func (e *expander) path(text string) string { return expandTilde(e.expand(text)) }

func expandTilde(text string) string {
	if text == "~" || strings.HasPrefix(filepath.ToSlash(text), "~/") {
		home, _ := os.UserHomeDir()
		return home + filepath.FromSlash(text[1:])
	}
	return text
}

// absolute expands a path that is relative to the project or, in mcpview's own format, to the file.
func (e *expander) absolute(text string) string {
	path := e.path(text)
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		path = filepath.FromSlash(address.Path)
		if drive := strings.TrimLeft(path, `\`); filepath.VolumeName(drive) != "" {
			path = drive
		}
	}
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
		return e.failure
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
