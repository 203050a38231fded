package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/check"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func init() { register(newCheckCommand) }

func newCheckCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "check [-- COMMAND...]",
		Short: "Report what is wrong with a server's resources",
		Long: fmt.Sprintf(`List and read a server's resources, and report what mcpview had to forgive and
what will trouble other clients. It verifies skills and the pages of apps, and
never calls a tool. Of a large server it reads %d resources, spread evenly,
unless --all is given.

Each finding has a stable code, a severity, a URI and a remedy. Errors make the
exit code 1; warnings do not. With --json, each line is one finding: "server",
"code", "severity", "uri", "detail", "remedy" and "count".`, check.Sample),
		Example: `  mcpview check -- node build/server.js
  mcpview check --all --json -s https://example.com/mcp`,
		Args: func(cmd *cobra.Command, args []string) error {
			if own, _ := splitAtDash(cmd, args); len(own) > 0 {
				return usageError("check takes its server as -s SERVER or -- COMMAND")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.input = refuseToAnswer
			if _, err := a.connect(cmd, args); err != nil {
				return err
			}
			options := check.Options{
				All: a.embedded.all, HowToListAll: "--all lists them", Remedies: checkRemedies,
				Explain: withAdvice, Log: a.workspace.Log(), Progress: a.progress.count,
			}
			for _, conn := range a.workspace.Conns() {
				a.progress.start("Checking")
				report, err := check.Run(cmd.Context(), conn, options)
				a.progress.stop()
				if err != nil {
					return err
				}
				if err := a.printReport(conn, report); err != nil {
					return err
				}
				if count := report.Count(resource.SeverityError); count > 0 {
					a.warn(fmt.Errorf("%s: the check failed with %s", conn.Name(), content.Count(count, "error")))
				}
			}
			return nil
		},
	}
}

// refuseToAnswer keeps a check from waiting for a person. Questions are still declared, so that a server asks them
// where it would otherwise fail in words of its own.
func refuseToAnswer(_ context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	return resource.InputResponse{}, fmt.Errorf("%.500q", strings.TrimSpace(request.Message+" "+request.URL))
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
	styles := map[resource.Severity]style{
		resource.SeverityError: styleRed, resource.SeverityWarning: styleYellow, check.SeverityInfo: styleCyan,
	}
	for i, f := range report.Findings {
		line := content.Safe(oneLine(f.Detail))
		if f.URI != "" {
			line = content.Safe(f.URI) + ": " + line
		}
		if f.Count > 1 {
			line += " (" + content.Count(f.Count, "time") + ")"
		}
		fmt.Fprintf(&out, "%s %s  %s\n", a.styled(styles[f.Severity], fmt.Sprintf("%-7s", f.Severity)), f.Code, line)
		if i+1 == len(report.Findings) || report.Findings[i+1].Code != f.Code {
			fmt.Fprintf(&out, "        %s\n\n", a.styled(styleFaint, f.Remedy))
		}
	}
	out.WriteString(a.summarise(conn, report))
	_, err := a.stdout.WriteString(out.String())
	return err
}

func (a *app) summarise(conn *client.Conn, report *check.Report) string {
	verdict := a.styled(styleGreen, "nothing wrong")
	errors, warnings := report.Count(resource.SeverityError), report.Count(resource.SeverityWarning)
	if errors+warnings > 0 {
		verdict = content.Count(errors, "error") + ", " + content.Count(warnings, "warning")
	}
	text := fmt.Sprintf("%s: %s\n  listed %s, %s, %s and %s; read %s\n", content.Safe(conn.Name()), verdict,
		content.Count(report.Resources, "resource"), content.Count(report.Templates, "template"),
		content.Count(report.Tools, "tool"), content.Count(report.Prompts, "prompt"), content.Number(report.Read))
	if report.Skills > 0 {
		text += "  examined " + content.Count(report.Skills, "skill") + "\n"
	}
	if len(report.Largest) > 0 {
		largest, slowest := report.Largest[0], report.Slowest[0]
		text += fmt.Sprintf("  largest %s (%s)\n", content.Safe(largest.URI()), content.Size(largest.Bytes))
		text += fmt.Sprintf("  slowest %s (%v)\n", content.Safe(slowest.URI()), slowest.Took.Round(10*time.Microsecond))
	}
	return text
}
