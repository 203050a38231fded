package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
)

// forgiving lets through what a sloppy server sent.
var forgiving = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// printJSON prints one line of JSON.
func (a *app) printJSON(v any) error {
	line, err := json.Marshal(v, forgiving, json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = a.stdout.WriteString(a.safeJSON(string(line)) + "\n")
	return err
}

// safeJSON escapes, on a terminal, the control characters that JSON allows in a string.
func (a *app) safeJSON(line string) string {
	if !a.onTerminal || content.Safe(line) == line {
		return line
	}
	var out strings.Builder
	for _, r := range line {
		if r < 0x7f || content.Safe(string(r)) == string(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// withServer adds the member "server" to a listing's entry, on one line.
func withServer(entry, server string) string {
	if strings.Contains(entry, `"server"`) {
		var members map[string]jsontext.Value
		if json.Unmarshal([]byte(entry), &members, forgiving) == nil && members["server"] != nil {
			delete(members, "server")
			data, _ := json.Marshal(members, forgiving, json.Deterministic(true))
			entry = string(data)
		}
	}
	if hasLineBreak(entry) || !utf8.ValidString(entry) {
		value := jsontext.Value(strings.ToValidUTF8(entry, "\uFFFD"))
		_ = value.Compact(forgiving) // It was decoded once already.
		entry = string(value)
	}
	open, comma := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(entry), "}")), ","
	if open == "{" {
		comma = ""
	}
	name, _ := jsontext.AppendQuote(make([]byte, 0, 64), server)
	return open + comma + `"server":` + string(name) + "}"
}

func hasLineBreak(text string) bool {
	return strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0
}

// printText prints the exact bytes to a pipe or a file, and shows control characters on a terminal.
func (a *app) printText(text string) error {
	if a.onTerminal {
		text = content.SafeText(text)
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

// warn reports an error, if there is one, and makes the exit code 1.
func (a *app) warn(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() {
		for _, err := range joined.Unwrap() {
			a.warn(err)
		}
	} else if err != nil {
		a.failed.Store(true)
		if !errors.Is(err, context.Canceled) {
			a.note(withAdvice(err))
		}
	}
}

// note says something on standard error. Later lines are indented, so that a server cannot write one in mcpview's name.
func (a *app) note(text string) {
	a.awaitQuestion()
	fmt.Fprintln(a.stderr, "mcpview:", strings.ReplaceAll(content.SafeText(strings.TrimRight(text, "\r\n")), "\n", "\n  "))
}

// A style is the parameter of an SGR sequence. These use the terminal's own colours.
type style string

const (
	styleFaint  style = "2"
	styleRed    style = "31"
	styleGreen  style = "32"
	styleYellow style = "33"
	styleCyan   style = "36"
)

// styled colours safe text if standard output is a terminal that wants it.
func (a *app) styled(s style, text string) string {
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == ""
	if !a.onTerminal || s == "" || text == "" || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" || oldConsole {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}
