package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newWatchCommand) }

func newWatchCommand(a *app) *cobra.Command {
	var diff diffFlags
	cmd := &cobra.Command{
		Use:   "watch [NAME...] [-- COMMAND...]",
		Short: "Print changes as they happen",
		Long: `Print the changes to some resources, or to a whole server, until interrupted.

The events are watching, created, updated, deleted, failing, recovered, connected
and disconnected. A server's first event is watching, and comes once no change
can be missed. A lost connection is made again. With --json, each line has
"event", "uri", "server" and "time", and where they apply "error" and "diff".

` + namesHelp + `
A folder or a glob covers the files that are created later too.

--diff needs the version before a change. It reads what is named singly, and
local files, at the start. The rest have a diff from their second change on.
A document, such as a PDF, is compared by its text.`,
		Example: `  mcpview watch src '*.md'
  mcpview watch --diff config://app -s https://example.com/mcp
  mcpview watch --json | jq -r 'select(.event == "deleted") | .uri'`,
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.live = true
			names, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			return a.watch(cmd.Context(), names, diff)
		},
	}
	cmd.Flags().BoolVar(&diff.wanted, "diff", false, "print a unified diff after each change")
	cmd.Flags().BoolVar(&diff.raw, "raw", false, rawUsage)
	return cmd
}

// diffFlags are --diff and --raw.
type diffFlags struct{ wanted, raw bool }

// eventLine is a line of watch --json.
type eventLine struct {
	Event  resource.EventKind `json:"event"`
	URI    string             `json:"uri"`
	Server string             `json:"server"`
	Time   time.Time          `json:"time"`
	Error  string             `json:"error,omitempty"`
	Diff   string             `json:"diff,omitempty"`
}

func (a *app) watch(ctx context.Context, names []string, diff diffFlags) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lines := make(chan eventLine)
	var watching sync.WaitGroup
	watches, err := a.workspace.Watches(ctx, workspace.Selection{Patterns: names, LeftOut: a.noteLeftOut})
	a.warn(err)
	for _, watch := range watches {
		watching.Go(func() {
			if a.workspace.Reachable(ctx, watch.Conn) {
				a.followEvents(ctx, watch, diff, lines)
			}
		})
	}
	go func() {
		watching.Wait()
		close(lines)
	}()
	for line := range lines {
		if err := a.printEvent(line, a.hasSeveralServers()); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) followEvents(ctx context.Context, watch workspace.Watch, diff diffFlags, lines chan<- eventLine) {
	conn, known := watch.Conn, newVersions(watch, diff.raw)
	for event := range watch.Events(ctx) {
		line := eventLine{Event: event.Kind, URI: event.URI, Server: conn.Name(), Time: event.Time}
		err := event.Err
		if event.Kind == resource.EventWatching {
			a.noteMissing(ctx, conn, watch.URIs)
		}
		if diff.wanted && err == nil {
			line.Diff, err = known.advance(ctx, event)
		}
		if err != nil {
			line.Error = withAdvice(err)
		}
		select {
		case lines <- line:
		case <-ctx.Done():
			return
		}
	}
}

// noteMissing keeps a mistyped URI from being watched in silence. The watch has just read them, so most are cached.
func (a *app) noteMissing(ctx context.Context, conn *client.Conn, uris []string) {
	for result := range a.workspace.ReadFrom(ctx, []*client.Conn{conn}, uris) {
		if errors.Is(result.Err, resource.ErrNotFound) || resource.HasCode(result.Err, resource.CodeInvalidParams) {
			a.note(withAdvice(result.Err) + "\nwatching it anyway")
		}
	}
}

var (
	eventStyles = map[resource.EventKind]style{
		resource.EventCreated: styleGreen, resource.EventUpdated: styleYellow,
		resource.EventDeleted: styleRed, resource.EventDisconnected: styleRed, resource.EventFailing: styleRed,
	}
	diffStyles = map[byte]style{'+': styleGreen, '-': styleRed, '@': styleCyan}
)

func (a *app) printEvent(line eventLine, several bool) error {
	if a.json {
		return a.printJSON(line)
	}
	subject := cmp.Or(line.URI, line.Server)
	if several && line.URI != "" {
		subject = line.Server + "  " + line.URI
	}
	if line.Error != "" {
		subject += "  (" + line.Error + ")"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s  %s\n", a.styled(styleFaint, line.Time.Format(time.TimeOnly)),
		a.styled(eventStyles[line.Event], fmt.Sprintf("%-12s", line.Event)), content.Safe(subject))
	for text := range strings.Lines(line.Diff) {
		if a.onTerminal {
			text = a.styled(diffStyles[text[0]], strings.TrimRight(content.SafeText(text), "\r\n")) + "\n"
		}
		out.WriteString(text)
	}
	_, err := a.stdout.WriteString(out.String())
	return err
}
