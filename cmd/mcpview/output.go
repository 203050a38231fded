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

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// lenientJSON accepts what a sloppy server may send: invalid UTF-8 and repeated names.
var lenientJSON = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// printJSON prints one line of JSON.
func (a *app) printJSON(v any) error {
	line, err := json.Marshal(v, lenientJSON, json.Deterministic(true))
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

// printWithServer prints a JSON object that a server sent, with the server's name added.
func (a *app) printWithServer(object string, conn *client.Conn) error {
	return a.printText(a.safeJSON(withServer(object, conn.Name())) + "\n")
}

// withServer adds the member "server" to a JSON object, in place of any that it has. The result is on one line.
func withServer(object, server string) string {
	if hasLineBreak(object) || !utf8.ValidString(object) {
		value := jsontext.Value(strings.ToValidUTF8(object, "\uFFFD"))
		_ = value.Compact(lenientJSON) // It was decoded once already.
		object = string(value)
	}
	name := lenient.Quote(server)
	// Taking every entry apart would make ls --json a third slower, so the usual one is only appended to.
	start, isClosed := strings.CutSuffix(object, "}")
	hasMembers := isClosed && strings.Contains(start, `"`)
	if hasMembers && !strings.Contains(start, `"server"`) {
		return start + `,"server":` + string(name) + "}"
	}
	return string(lenient.Value(object).Object().With("server", name).Value())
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

// warn reports an error, if there is one, and makes the exit code 1. Joined errors are reported one by one.
func (a *app) warn(err error) {
	for _, each := range splitJoined(err) {
		a.failed.Store(true)
		if !errors.Is(each, context.Canceled) {
			a.note(a.explain(each))
		}
	}
}

// note says something on standard error. Later lines are indented, so that a server's text cannot pass for ours.
func (a *app) note(text string) {
	a.awaitQuestion()
	text = content.SafeText(strings.TrimRight(text, "\r\n"))
	fmt.Fprintln(a.stderr, "mcpview:", strings.ReplaceAll(text, "\n", "\n  "))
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
	noColour := os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" || oldConsole
	if !a.onTerminal || s == "" || text == "" || noColour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}
