package config

import (
	"fmt"
	"path/filepath"
	"strings"
)

// parseEnvFile reads a file of KEY=VALUE lines. No client expands variables in it. An error names
// the line and quotes nothing, since any of it may be a secret.
// isOwn chooses the rules of config.toml over those of VS Code, which hold wherever its field envFile is used.
func parseEnvFile(text string, isOwn, skipsOddLines bool) (map[string]string, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	env := map[string]string{}
	for i := 0; i < len(lines); i++ {
		number, line := i+1, strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' {
			continue
		}
		line = strings.TrimPrefix(line, "export ")
		at := indexUnquoted(line, "=:")
		key := strings.TrimSpace(line[:max(at, 0)])
		if key == "" && skipsOddLines {
			continue
		}
		if key == "" || isOwn && strings.ContainsAny(key, " \t") || strings.Contains(line, "\x00") {
			return nil, fmt.Errorf("line %d is not KEY=VALUE", number)
		}
		if !isOwn {
			env[key] = vsCodeValue(line[at+1:])
			continue
		}
		start := strings.Index(lines[i], line) + at + 1
		value, extraLines, ok := literalValue(lines[i][start:], lines[i+1:])
		if !ok {
			return nil, fmt.Errorf("line %d opens a quotation mark that is not closed at the end of its value", number)
		}
		env[key] = value
		i += extraLines
	}
	return env, nil
}

// loadEnvFiles reads the files that the client loads by itself.
func (s *source) loadEnvFiles() {
	readFirst := func(folder string) map[string]string {
		for _, file := range s.client.envFiles {
			if text, err := readText(filepath.Join(folder, file)); err == nil {
				env, _ := parseEnvFile(string(text), false, true) // A variable that is then missing is named.
				return env
			}
		}
		return nil
	}
	home := expandFolder("~")
	if filepath.IsAbs(home) {
		s.homeEnv = readFirst(home)
	}
	if s.workspace != home {
		s.projectEnv = readFirst(s.workspace)
	}
}

const envQuotes = "\"'`"

// vsCodeValue ends at any # outside quotes, and loses the quotes around it. Within double quotes,
// \n and \r are line breaks.
func vsCodeValue(value string) string {
	if comment := indexUnquoted(value, "#"); comment >= 0 {
		value = value[:comment]
	}
	value = strings.TrimSpace(value)
	if len(value) < 2 || !strings.Contains(envQuotes, value[:1]) || value[0] != value[len(value)-1] {
		return value
	}
	inner := value[1 : len(value)-1]
	if value[0] == '"' {
		return strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(inner)
	}
	return inner
}

// indexUnquoted finds the first of some characters outside quotes, or -1. A quote after a backslash closes nothing.
func indexUnquoted(text, characters string) int {
	var open byte
	for i := range len(text) {
		switch c := text[i]; {
		case open != 0:
			if c == open && text[i-1] != '\\' {
				open = 0
			}
		case strings.IndexByte(envQuotes, c) >= 0:
			open = c
		case strings.IndexByte(characters, c) >= 0:
			return i
		}
	}
	return -1
}

// literalValue has no escapes. A comment needs a space before it. A value in quotes may take in
// following lines, and ends at the first such quote that has at most a comment after it.
func literalValue(text string, following []string) (value string, extraLines int, ok bool) {
	trimmed := strings.TrimLeft(text, " \t")
	if !strings.HasPrefix(trimmed, `"`) && !strings.HasPrefix(trimmed, "'") {
		text, _, _ = strings.Cut(text, " #")
		text, _, _ = strings.Cut(text, "\t#")
		return strings.TrimSpace(text), 0, true
	}
	quote, line := trimmed[0], trimmed[1:]
	var earlier strings.Builder
	for ; ; extraLines++ {
		for i := range len(line) {
			if line[i] != quote {
				continue
			}
			if rest := strings.TrimLeft(line[i+1:], " \t"); rest == "" || rest[0] == '#' {
				return earlier.String() + line[:i], extraLines, true
			}
			if extraLines > 0 { // more likely the start of a later value
				return "", 0, false
			}
		}
		if extraLines == len(following) {
			return "", 0, false
		}
		earlier.WriteString(line + "\n")
		line = following[extraLines]
	}
}
