package restarts

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

func headline(server *connections.Server, state client.State) string {
	switch {
	case !isCommand(server):
		return "Cannot reach " + server.Name()
	case state == client.Reconnecting:
		return server.Name() + " stopped"
	}
	return server.Name() + " did not start"
}

// HasFailed reports whether a server that the user is working on is down for a reason that an edit may mend.
// The server may be nil.
func (m *Model) HasFailed(server *connections.Server) bool {
	if server == nil || server.NeedsLogin() {
		return false
	}
	if err := server.LastStatus.Err; err == nil || client.IsRestart(err) {
		return false
	}
	r := m.restarts[server]
	if !isCommand(server) && server.LastStatus.State == client.Reconnecting {
		return r != nil && r.failed // Any other loss is usually over in a moment.
	}
	return r != nil || m.restartsOnSave(server)
}

// Failure says why a server HasFailed, with what it printed. width and height are the room inside the box.
func (m *Model) Failure(server *connections.Server, width, height int) paint.Box {
	theme, err := m.host.Theme, server.LastStatus.Err
	if failure, ok := errors.AsType[*resource.Error](err); ok {
		err = &resource.Error{Reason: failure.Reason, Cause: failure.Cause} // The title has the server's name.
	}
	next := advice.Press(m.host.Keys, keys.Restart, "try again")
	if server.LastStatus.State == client.Reconnecting {
		next = "Trying again…"
	} else if m.restartsOnSave(server) {
		next = "It is tried again at the next save."
	}
	width -= 2
	bottom := slices.Concat([]paint.Line{nil}, paint.Wrap(next, theme.Muted, width, 2))
	text := m.withShortPaths(advice.Add(err, m.host.Keys).Error())
	box := paint.Box{Title: "✗ " + headline(server, server.LastStatus.State)}
	for _, line := range append(m.fitOutput(text, width, height-len(bottom)), bottom...) {
		box.Body = append(box.Body, append(paint.Line{{Text: " "}}, line...))
	}
	return box
}

// withShortPaths leaves out the current folder, so that a file's name and line fit on one row.
func (m *Model) withShortPaths(text string) string {
	if filepath.Dir(m.folder) == m.folder || m.folder == "" {
		return text
	}
	inside := m.folder + string(filepath.Separator)
	return strings.NewReplacer("file://"+inside, "", inside, "").Replace(text)
}

// fitOutput lays out an error, whose lines after the first are what the server printed. Where room is short, those
// that the server indented get one row each, since they are the frames of a stack and not what went wrong.
func (m *Model) fitOutput(text string, width, height int) (lines []paint.Line) {
	theme := m.host.Theme
	reason, output, _ := strings.Cut(text, "\n")
	for _, frameRows := range []int{height, 1, 0} {
		lines = paint.Wrap(reason, theme.Error, width, height)
		for line := range strings.Lines(output) {
			line = strings.TrimPrefix(line, "  ")
			switch {
			case strings.TrimLeft(line, " \t") == line:
				lines = append(lines, paint.Wrap(line, theme.Text, width, height)...)
			case frameRows == 1:
				lines = append(lines, paint.Text(shortFrame(line), theme.Muted).Clip(width))
			default:
				lines = append(lines, paint.Wrap(line, theme.Muted, width, frameRows)...)
			}
		}
		if len(lines) <= height {
			break
		}
	}
	return lines[:min(len(lines), max(height, 0))]
}

// deepPath matches a path with more than one folder. Its group is the last folder and the file.
var deepPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^\s"(]*/([^\s/]+/[^\s/]+)`)
})

// shortFrame cuts the start of a path, so that the file's name and line are not what is lost.
func shortFrame(line string) string {
	line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
	return deepPath().ReplaceAllString(line, "…/$1")
}
