package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newStatCommand) }

func newStatCommand(a *app) *cobra.Command {
	var raw bool
	cmd := &cobra.Command{
		Use:   "stat NAME... [-- COMMAND...]",
		Short: "Show the metadata, size and tokens of resources",
		Long: `Show each resource's metadata, and the bytes, lines, ` + bundle.Encoding + ` tokens and
SHA-256 of its content. The lines and tokens of a document, such as a PDF, are
those of its text.

` + namesHelp + `

A URI need not be listed. With --json, each line is the listing's entry plus
"server", "bytes", "lines", "tokens", "encoding", "sha256", "parts", "hidden"
and "violations", and where they apply "converted", "estimated", "range" and
"unseen".`,
		Example: `  mcpview stat README.md '*.pdf'
  mcpview stat --json docs://guide -s https://example.com/mcp | jq .tokens`,
		Args:              needs("a path or a URI; 'mcpview ls' lists them"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			names, err := a.connect(cmd, args)
			if err != nil || a.onlyServerIsDown() {
				return err
			}
			return a.stat(cmd.Context(), names, raw)
		},
	}
	cmd.Flags().BoolVar(&raw, "raw", false, rawUsage)
	return cmd
}

func (a *app) stat(ctx context.Context, names []string, raw bool) error {
	entries, separator := workspace.NewEntries(names), ""
	for result := range a.workspace.ReadNamed(ctx, names, workspace.OneStar) {
		if result.Err != nil {
			a.warn(result.Err)
			continue
		}
		listed, isListed := result.Item.Resource, result.HasEntry
		if !isListed && slices.Contains(names, result.URI) {
			var err error
			listed, isListed, err = entries.Get(ctx, result.Conn, result.URI)
			if err != nil {
				a.note("metadata may be missing: " + withAdvice(err))
			}
		}
		if !isListed && len(result.Reading.Parts) > 0 {
			listed.MIMEType = result.Reading.Parts[0].MIMEType
		}
		result.Item.Resource = listed
		stat, err := a.measure(ctx, result, raw)
		if err != nil {
			a.warn(err)
			continue
		}
		if missing := bundle.Missing(result.Reading); missing != "" {
			a.note(content.Safe(result.URI + ": " + missing))
		}
		if stat.Unchecked {
			a.note(content.Safe(result.URI) + ": not checked against its schema, since it is not JSON")
		}
		if a.json {
			err = a.printStatJSON(result, listed, stat)
		} else {
			_, err = a.stdout.WriteString(separator + a.describeStat(result, listed, stat))
		}
		if err != nil {
			return err
		}
		separator = "\n"
	}
	return ctx.Err()
}

// measure counts a whole resource, or the text of its range of lines.
func (a *app) measure(ctx context.Context, result workspace.NamedReading, raw bool) (bundle.Stat, error) {
	item := bundle.Item{Resource: result.Item.Resource}
	if raw {
		item.Form = bundle.Raw
	}
	if result.Item.From == 0 {
		return item.Measure(ctx, result.Reading)
	}
	lines, err := a.textOf(ctx, result, raw)
	if err != nil {
		return bundle.Stat{}, err
	}
	inRange := item
	inRange.From, inRange.To = result.Item.From, result.Item.To
	item.Form = bundle.Raw
	stat, err := item.Measure(ctx, lines)
	stat.Concealed = inRange.Concealed(ctx, result.Reading) // What hides a line may stand outside the range.
	stat.Violations, stat.Unchecked = nil, false            // A schema is for the whole.
	return stat, err
}

// statLine is a line of stat --json.
type statLine struct {
	resourceLine
	Bytes      int                       `json:"bytes"`
	Lines      int                       `json:"lines"`
	Tokens     int                       `json:"tokens"`
	Estimated  bool                      `json:"estimated,omitzero"`
	Converted  string                    `json:"converted,omitzero"`
	Range      string                    `json:"range,omitzero"`
	Encoding   string                    `json:"encoding"`
	SHA256     string                    `json:"sha256"`
	Parts      int                       `json:"parts"`
	Hidden     int                       `json:"hidden"`
	Unseen     []unseenLine              `json:"unseen,omitempty"`
	Violations []violationLine           `json:"violations"`
	Entry      map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // it knows the option by an older name
}

type unseenLine struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type violationLine struct {
	Pointer string `json:"pointer"`
	Message string `json:"message"`
}

func (a *app) printStatJSON(result workspace.NamedReading, listed resource.Resource, stat bundle.Stat) error {
	line := statLine{
		resourceLine: resourceLine{result.Conn.Name(), result.URI},
		Bytes:        stat.Bytes, Lines: stat.Lines, Tokens: stat.Tokens, Encoding: bundle.Encoding,
		SHA256: stat.SHA256, Parts: len(result.Reading.Parts), Hidden: stat.Hidden,
		Estimated: stat.Estimated, Converted: stat.Converted, Range: result.Item.Range(),
	}
	for _, found := range stat.Concealed {
		line.Unseen = append(line.Unseen, unseenLine{found.Line, found.Detail})
	}
	for _, violation := range stat.Violations {
		line.Violations = append(line.Violations, violationLine(violation))
	}
	if err := json.Unmarshal([]byte(listed.JSON()), &line.Entry, lenientJSON); err != nil {
		return err
	}
	ours := []string{
		"server", "uri", "bytes", "lines", "tokens", "encoding", "sha256", "parts", "hidden", "violations",
		"estimated", "converted", "range", "unseen",
	}
	maps.DeleteFunc(line.Entry, func(name string, _ jsontext.Value) bool { return slices.Contains(ours, name) })
	return a.printJSON(line)
}

func (a *app) describeStat(result workspace.NamedReading, listed resource.Resource, stat bundle.Stat) string {
	var out strings.Builder
	row := func(label, value string, present bool) {
		if present && value != "" {
			fmt.Fprintf(&out, "%s %s\n", a.styled(styleFaint, fmt.Sprintf("%-12s", label)), content.Safe(value))
		}
	}
	row("uri", result.URI, true)
	row("server", result.Conn.Name(), true)
	row("name", listed.Name, true)
	row("title", listed.Title, true)
	row("description", strings.Join(strings.Fields(listed.Description), " "), true)
	row("type", listed.MIMEType, true)
	row("modified", listed.Modified().Format(time.RFC3339), listed.ModifiedNanos != 0)
	row("audience", listed.Audience.String(), true)
	row("priority", fmt.Sprint(listed.Priority), listed.HasPriority)
	row("listed size", fmt.Sprint(listed.Size), listed.Size != resource.UnknownSize && listed.Size != int64(stat.Bytes))
	row("parts", fmt.Sprint(len(result.Reading.Parts)), len(result.Reading.Parts) != 1)
	row("range", result.Item.Range(), true)
	row("bytes", fmt.Sprint(stat.Bytes), true)
	row("converted", stat.Converted+": lines and tokens are those of its text", stat.Converted != "")
	row("lines", fmt.Sprint(stat.Lines), true)
	row("tokens", fmt.Sprintf("%d (%s)", stat.Tokens, bundle.Encoding), !stat.Estimated)
	row("tokens", fmt.Sprintf("about %d (%s)", stat.Tokens, bundle.ImageRule), stat.Estimated)
	row("sha256", stat.SHA256, true)
	row("hidden", content.Count(stat.Hidden, "character"), stat.Hidden > 0)
	for _, found := range stat.Concealed {
		row("unseen", fmt.Sprintf("line %d: %s", found.Line, found.Detail), true)
	}
	for _, violation := range stat.Violations {
		row("violation", violation.String(), true)
	}
	return out.String()
}
