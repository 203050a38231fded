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
)

func init() { register(newWatchCommand) }

func newWatchCommand(a *app) *cobra.Command {
	var diff bool
	cmd := &cobra.Command{
		Use:   "watch [URI...] [-- COMMAND...]",
		Short: "Print changes as they happen",
		Long: `Print the changes to some resources, or to a whole server, until interrupted.

The events are watching, created, updated, deleted, failing, recovered, connected
and disconnected. A server's first event is watching, and comes once no change
can be missed. A lost connection is made again. With --json, each line has
"event", "uri", "server" and "time", and where they apply "error" and "diff".

--diff needs the version before a change. It reads the given URIs, or a local
folder's files, at the start. The rest have a diff from their second change on.`,
		Example: `  mcpview watch
  mcpview watch --diff config://app -s https://example.com/mcp
  mcpview watch --json | jq -r 'select(.event == "deleted") | .uri'`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.live = true
			uris, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			return a.watch(cmd.Context(), uris, diff)
		},
	}
	cmd.Flags().BoolVar(&diff, "diff", false, "print a unified diff after each change")
	return cmd
}

// eventLine is a line of watch --json.
type eventLine struct {
	Event  resource.EventKind `json:"event"`
	URI    string             `json:"uri"`
	Server string             `json:"server"`
	Time   time.Time          `json:"time"`
	Error  string             `json:"error,omitempty"`
	Diff   string             `json:"diff,omitempty"`
}

func (a *app) watch(ctx context.Context, uris []string, diff bool) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lines := make(chan eventLine)
	var watching sync.WaitGroup
	for conn, uris := range a.urisByServer(ctx, uris) {
		watching.Go(func() {
			if a.workspace.Reachable(ctx, conn) {
				a.followEvents(ctx, conn, uris, diff, lines)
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

// urisByServer gives each URI to the server that has it. With no URIs, all servers are watched whole.
func (a *app) urisByServer(ctx context.Context, uris []string) map[*client.Conn][]string {
	conns := a.workspace.Conns()
	byServer := map[*client.Conn][]string{}
	if len(conns) == 1 || len(uris) == 0 {
		for _, conn := range conns {
			byServer[conn] = uris
		}
		return byServer
	}
	for result := range a.workspace.Read(ctx, uris) {
		a.warn(result.Err)
		if result.Err == nil {
			byServer[result.Conn] = append(byServer[result.Conn], result.URI)
		}
	}
	return byServer
}

func (a *app) followEvents(ctx context.Context, conn *client.Conn, uris []string, diff bool, lines chan<- eventLine) {
	known := newVersions(conn, uris)
	for event := range conn.Watch(ctx, uris...) {
		line := eventLine{Event: event.Kind, URI: event.URI, Server: conn.Name(), Time: event.Time}
		err := event.Err
		if event.Kind == resource.EventWatching {
			a.noteMissing(ctx, conn, uris)
		}
		if diff && err == nil {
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
