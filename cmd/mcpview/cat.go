package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func init() { register(newCatCommand) }

func newCatCommand(a *app) *cobra.Command {
	var asText bool
	cmd := &cobra.Command{
		Use:   "cat NAME... [KEY=VALUE...] [-- COMMAND...]",
		Short: "Print the content of resources",
		Long: `Print the content of resources, all parts in order.

To a pipe or a file it gives the exact bytes, with blobs decoded. On a terminal,
control characters are shown and binary content is a hex dump. With --json, each
line is one part: "server", "uri", "mimeType", and "text" or a base64 "blob".

` + namesHelp + `

A URI without ** is taken literally, and need not be listed. Of several servers,
the first that has it answers. A URI template, or a template's name, is filled
in from the KEY=VALUE words after it.`,
		Example: `  mcpview cat README.md src/main.go:10-40
  mcpview cat --text report.pdf
  mcpview cat shop.db/users/7
  mcpview cat 'users://{id}/posts{?tag}' id=7 tag=go -s blog
  mcpview cat images://logo -s https://example.com/mcp > logo.png`,
		Args:              needs("a path or a URI; 'mcpview ls' lists them"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			names, err := a.connect(cmd, args)
			if err != nil || a.onlyServerIsDown() {
				return err
			}
			return a.cat(cmd.Context(), names, asText)
		},
	}
	cmd.Flags().BoolVar(&asText, "text", false,
		"print UTF-8 text, and a document such as a PDF as a model would get it")
	return cmd
}

func (a *app) cat(ctx context.Context, names []string, asText bool) error {
	results, err := a.workspace.ReadFilled(ctx, names)
	if err != nil {
		return usageError("%w", err)
	}
	for result := range results {
		reading, err := result.Reading, result.Err
		if err == nil && (asText || result.Item.From > 0) {
			reading, err = a.textOf(ctx, result, !asText)
		}
		if err != nil {
			a.warn(err)
			continue
		}
		for _, part := range reading.Parts {
			part.URI = cmp.Or(part.URI, result.URI)
			if err := a.printResourcePart(result.Conn, part); err != nil {
				return err
			}
		}
		if err := result.Reading.SkillError(); err != nil {
			a.warn(fmt.Errorf("%s: %s: %w", result.Conn.Name(), result.URI, err))
		}
		if missing := bundle.Missing(result.Reading); missing != "" {
			a.note(content.Safe(result.URI + ": " + missing))
		}
	}
	return ctx.Err()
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
