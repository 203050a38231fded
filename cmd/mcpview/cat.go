package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

func init() { register(newCatCommand) }

// readAhead is how many reads wait for their turn to be printed.
const readAhead = 7

func newCatCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "cat URI... [-- COMMAND...]",
		Short: "Print the content of resources",
		Long: `Print the content of resources, all parts in order.

To a pipe or a file it gives the exact bytes, with blobs decoded. On a terminal,
control characters are shown and binary content is a hex dump. With --json, each
line is one part: "server", "uri", "mimeType", and "text" or a base64 "blob".

A URI is taken literally, and need not be listed. Of several servers, the first
that has it answers.`,
		Example: `  mcpview cat mcp://file/README.md
  mcpview cat mcp://database/shop/users/7 -s shop.db
  mcpview cat images://logo -s https://example.com/mcp > logo.png`,
		Args:              needs("a URI; 'mcpview ls' lists them"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			conns, uris, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			if len(conns) == 1 && !a.reachable(cmd.Context(), conns[0]) {
				return nil
			}
			for result := range a.readInOrder(cmd.Context(), conns, uris) {
				if result.err != nil {
					a.warn(result.err)
					continue
				}
				for _, part := range result.reading.Parts {
					part.URI = cmp.Or(part.URI, result.uri)
					if err := a.printResourcePart(result.conn, part); err != nil {
						return err
					}
				}
				if missing := bundle.Missing(result.reading); missing != "" {
					a.note(content.Safe(result.uri + ": " + missing))
				}
			}
			return cmd.Context().Err()
		},
	}
}

type readResult struct {
	uri     string
	conn    *client.Conn
	reading *resource.Reading
	err     error
}

// readInOrder overlaps reads, so that a server's latency is not paid for each.
func (a *app) readInOrder(ctx context.Context, conns []*client.Conn, uris []string) iter.Seq[readResult] {
	return ordered.Map(ctx, readAhead, slices.Values(uris), func(ctx context.Context, uri string) readResult {
		conn, reading, err := a.read(ctx, conns, uri)
		return readResult{uri, conn, reading, err}
	})
}

// partLine is a line of cat --json.
type partLine struct {
	Server   string         `json:"server"`
	URI      string         `json:"uri"`
	MIMEType string         `json:"mimeType,omitempty"`
	Link     bool           `json:"link,omitzero"`
	Text     *string        `json:"text,omitzero"`
	Blob     []byte         `json:"blob,omitzero"`
	Meta     jsontext.Value `json:"_meta,omitzero"`
}

func (a *app) printResourcePart(conn *client.Conn, part resource.Part) error {
	switch {
	case a.json:
		line := partLine{Server: conn.Name(), URI: part.URI, MIMEType: part.MIMEType, Link: part.Link, Meta: part.Meta}
		if part.Blob || !utf8.ValidString(part.Data) {
			line.Blob = []byte(part.Data)
		} else if !part.Link {
			line.Text = &part.Data
		}
		return a.printJSON(line)
	case part.Link:
		a.note(fmt.Sprintf("%s: a part is a link to %s", conn.Name(), content.Safe(part.URI)))
		return nil
	case !a.onTerminal:
		return a.printText(part.Data)
	}
	text, isText := content.Decode(part)
	if !isText && part.Blob {
		text = hex.Dump([]byte(part.Data))
	} else if !isText {
		text = part.Data
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return a.printText(text)
}
