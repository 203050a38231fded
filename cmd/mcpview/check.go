package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/check"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func init() { register(newCheckCommand) }

// maxRepeats is the most findings of one code that are printed as text without --all.
const maxRepeats = 20

func newCheckCommand(a *app) *cobra.Command {
	var strict bool
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check [URI...] [-- COMMAND...]",
		Short: "Report what is wrong with a server",
		Long: fmt.Sprintf(`Report what is wrong with a server's resources, tools, skills and apps, and what
will trouble other clients. No tool is called.

It reads each URI that is given, and tries templates with the server's own
completions. Of a large server it reads %d resources, the same each time.

Each finding has a stable code, a severity, a URI and a remedy. Errors make the
exit code 1, and with --strict so do warnings. With --json, each line is one
finding: "server", "code", "severity", "uri", "detail", "remedy" and "count".`, check.Sample),
		Example: `  mcpview check -- node build/server.js
  mcpview check --strict --ignore templates-refused ships://7 -- node build/server.js
  mcpview check --all --json -s https://example.com/mcp`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(a.checkGivenURIs(splitAtDash(cmd, args)), checkIgnoredCodes(options.Ignore)); err != nil {
				return err
			}
			a.input = refuseToAnswer
			uris, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			options.URIs, options.All, options.Remedies = uris, a.embedded.all, checkRemedies
			options.Explain, options.Log, options.Progress = withAdvice, a.workspace.Log(), a.progress.count
			for _, conn := range a.workspace.Conns() {
				if err := a.checkServer(cmd.Context(), conn, options, strict); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&a.embedded.all, "all", false,
		"read every resource, a folder's ignored files too, and list every finding")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringSliceVar(&options.Ignore, "ignore", nil, "leave out the findings with this `CODE` (repeatable)")
	completeCode := cobra.FixedCompletions(check.Codes(), cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("ignore", completeCode))
	return cmd
}

// checkGivenURIs also refuses a server that stands where a URI belongs, since the current folder would be checked.
func (a *app) checkGivenURIs(uris, command []string) error {
	servers := len(a.servers) + min(len(command), 1)
	for _, uri := range uris {
		if !strings.Contains(uri, ":") || servers == 0 && config.IsURL(uri) {
			return usageError("check takes URIs to read, and its server as -s SERVER or -- COMMAND")
		}
	}
	if len(uris) > 0 && servers > 1 {
		return usageError("URIs can be checked on only one server at a time")
	}
	return nil
}

func checkIgnoredCodes(codes []string) error {
	for _, code := range codes {
		if known := check.Codes(); !slices.Contains(known, code) {
			hint := suggest(code, known, "a finding's code follows its severity, as in size-mismatch")
			return usageError("--ignore: no finding has the code %q; %s", code, hint)
		}
		if check.MeansUnchecked(code) {
			return usageError("--ignore %s would pass a server that was not checked at all", code)
		}
	}
	return nil
}

func (a *app) checkServer(ctx context.Context, conn *client.Conn, options check.Options, strict bool) error {
	a.progress.start("Checking")
	report, err := check.Run(ctx, conn, options)
	a.progress.stop()
	if err != nil {
		return err
	}
	if err := a.printReport(conn, report); err != nil {
		return err
	}
	for _, slow := range report.Slow { // Times differ from run to run, so they stay out of the output.
		a.note(fmt.Sprintf("%s: %s takes %v to read", conn.Name(), slow.URI(), slow.Took.Round(time.Millisecond)))
	}
	errors, warnings := report.Count(resource.SeverityError), report.Count(resource.SeverityWarning)
	switch {
	case errors > 0:
		a.warn(fmt.Errorf("%s: the check failed with %s", conn.Name(), content.Count(errors, "error")))
	case warnings > 0 && strict:
		a.warn(fmt.Errorf("%s: the strict check failed with %s", conn.Name(), content.Count(warnings, "warning")))
	}
	return nil
}

// findingLine is a line of check --json.
type findingLine struct {
	Server   string            `json:"server"`
	Code     string            `json:"code"`
	Severity resource.Severity `json:"severity"`
	URI      string            `json:"uri"`
	Detail   string            `json:"detail"`
	Remedy   string            `json:"remedy"`
	Count    int               `json:"count"`
}

func (a *app) printReport(conn *client.Conn, report *check.Report) error {
	if a.json {
		for _, f := range report.Findings {
			line := findingLine{conn.Name(), f.Code, f.Severity, f.URI, f.Detail, f.Remedy, f.Count}
			if err := a.printJSON(line); err != nil {
				return err
			}
		}
		return nil
	}

	var out strings.Builder
	for rest := report.Findings; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(f check.Finding) bool { return f.Code != rest[0].Code })
		if end < 0 {
			end = len(rest)
		}
		a.writeFindings(&out, rest[:end])
		rest = rest[end:]
	}
	out.WriteString(a.summarise(conn, report))
	_, err := a.stdout.WriteString(out.String())
	return err
}

var severityStyles = map[resource.Severity]style{
	resource.SeverityError: styleRed, resource.SeverityWarning: styleYellow, resource.SeverityInfo: styleCyan,
}

// writeFindings writes the findings of one code, and then their remedy.
func (a *app) writeFindings(out *strings.Builder, findings []check.Finding) {
	first := findings[0]
	start := a.styled(severityStyles[first.Severity], fmt.Sprintf("%-7s", first.Severity)) + " " + first.Code + "  "
	for i, f := range findings {
		if i == maxRepeats && !a.embedded.all {
			fmt.Fprintf(out, "%sand %s more; --json or --all lists them\n", start, content.Number(len(findings)-i))
			break
		}
		line := content.Safe(oneLine(f.Detail))
		if f.URI != "" {
			line = content.Safe(f.URI) + ": " + line
		}
		out.WriteString(start + line + "\n")
	}
	fmt.Fprintf(out, "        %s\n\n", a.styled(styleFaint, first.Remedy))
}

func (a *app) summarise(conn *client.Conn, report *check.Report) string {
	verdict := a.styled(styleGreen, "nothing wrong")
	errors, warnings := report.Count(resource.SeverityError), report.Count(resource.SeverityWarning)
	if errors+warnings > 0 {
		verdict = content.Count(errors, "error") + ", " + content.Count(warnings, "warning")
	}
	if report.Ignored > 0 {
		verdict += " (" + content.Count(report.Ignored, "finding") + " ignored)"
	}
	text := fmt.Sprintf("%s: %s\n  listed %s, %s, %s and %s; read %s\n", content.Safe(conn.Name()), verdict,
		content.Count(report.Resources, "resource"), content.Count(report.Templates, "template"),
		content.Count(report.Tools, "tool"), content.Count(report.Prompts, "prompt"), content.Number(report.Read))
	if report.Untried > 0 {
		const format = "  did not try %s; give check a URI of each that has no completions\n"
		text += fmt.Sprintf(format, content.Count(report.Untried, "template"))
	}
	if report.Skills > 0 {
		text += "  examined " + content.Count(report.Skills, "skill") + "\n"
	}
	if len(report.Largest) > 0 {
		largest := report.Largest[0]
		text += fmt.Sprintf("  largest %s (%s)\n", content.Safe(largest.URI()), content.Size(largest.Bytes))
	}
	return text
}
