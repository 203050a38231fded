package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/cost"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/ordered"
)

func init() { register(newCostCommand) }

// maxCostRows is the most items of one server that are listed without --all.
const maxCostRows = 30

func newCostCommand(a *app) *cobra.Command {
	var budget int
	cmd := &cobra.Command{
		Use:   "cost [SERVER...] [-- COMMAND...]",
		Short: "Count the tokens that servers cost before any question",
		Long: fmt.Sprintf(`Count the tokens that a host spends on each server before any question: its
instructions, tool definitions and skill entries, the largest first.

"Names only" is the cost for a host that loads a definition when it is needed.
Tokens are those of %s. Only the servers that are named are started, and
no tool is called.

With --json, each line is a server: "server", "tokens", "namesOnly", "encoding",
"appOnlyTools" and "items". 'mcpview pack --definitions' prints the text.`, bundle.Encoding),
		Example: `  mcpview cost github wiki
  mcpview cost --budget 5k -- node build/server.js`,
		ValidArgsFunction: a.completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, command := splitAtDash(cmd, args)
			a.servers = append(a.servers, own...)
			if len(a.servers)+len(command) == 0 {
				const hint = "name some that 'mcpview servers' lists, or give a URL or -- COMMAND"
				if budget > 0 {
					return usageError("--budget needs servers to count; %s", hint)
				}
				defer a.note("no server is named, so this is the current folder; " + hint)
			}
			a.declareQuestions()
			if _, err := a.connect(cmd, args); err != nil {
				return err
			}
			costs := a.countCosts(cmd.Context())
			slices.SortStableFunc(costs, func(x, y serverCost) int { return y.Tokens - x.Tokens })
			if err := a.printCosts(costs); err != nil {
				return err
			}
			if total := totalCost(costs).Tokens; budget > 0 && total > budget {
				return fmt.Errorf("the cost of %s is %s over the budget of %s",
					content.Count(total, "token"), content.Number(total-budget), content.Number(budget))
			}
			return cmd.Context().Err()
		},
	}
	const usage = "fail if the servers together cost more than `N` tokens, such as 8000 or 128k"
	cmd.Flags().BoolVar(&a.embedded.all, "all", false, fmt.Sprintf("list every item, not the %d largest", maxCostRows))
	cmd.Flags().Func("budget", usage, func(text string) (err error) {
		budget, err = bundle.ParseBudget(text)
		return err
	})
	return cmd
}

// serverCost is a server with its cost, or with the reason why that is not known.
type serverCost struct {
	*cost.Server
	conn *client.Conn
	err  error
}

// countCosts counts all servers at once. One that cannot be counted is reported and left out.
func (a *app) countCosts(ctx context.Context) (costs []serverCost) {
	count := func(ctx context.Context, conn *client.Conn) serverCost {
		counted, err := cost.Of(ctx, conn)
		return serverCost{counted, conn, err}
	}
	conns := a.workspace.Conns()
	for result := range ordered.Map(ctx, len(conns), slices.Values(conns), count) {
		a.warn(result.err)
		if result.err == nil {
			costs = append(costs, result)
		}
	}
	return costs
}

func totalCost(costs []serverCost) (total cost.Figures) {
	for _, server := range costs {
		total.Add(server.Figures)
	}
	return total
}

// costLine is a line of cost --json.
type costLine struct {
	Server    string         `json:"server"`
	Tokens    int            `json:"tokens"`
	NamesOnly int            `json:"namesOnly"`
	Encoding  string         `json:"encoding"`
	AppOnly   int            `json:"appOnlyTools"`
	Items     []costItemLine `json:"items"`
}

type costItemLine struct {
	Kind      cost.Kind `json:"kind"`
	Name      string    `json:"name"`
	Tokens    int       `json:"tokens"`
	NamesOnly int       `json:"namesOnly"`
	Cut       string    `json:"cut,omitzero"`
}

func newCostLine(s serverCost) costLine {
	line := costLine{s.conn.Name(), s.Tokens, s.NamesOnly, bundle.Encoding, s.AppOnly, nil}
	for _, item := range s.Largest() {
		name, cut := secrets.Masked(item.Name), hostlimits.Describe(item.Cuts)
		line.Items = append(line.Items, costItemLine{item.Kind, name, item.Tokens, item.NamesOnly, cut})
	}
	return line
}

func (a *app) printCosts(costs []serverCost) (err error) {
	for i, server := range costs {
		if a.json {
			err = a.printJSON(newCostLine(server))
		} else {
			err = a.printCost(server, i > 0)
		}
		if err != nil {
			return err
		}
	}
	if a.json || len(costs) < 2 {
		return nil
	}
	what := content.Count(len(costs), "server") + " together"
	if a.failed.Load() {
		what += ", without those that failed"
	}
	return a.printText("\n" + what + ": " + totalCost(costs).String() + "\n")
}

func (a *app) printCost(server serverCost, follows bool) error {
	heading := a.styled(styleCyan, content.Safe(server.conn.Name())) + ": " + server.String()
	if server.AppOnly > 0 {
		heading += "\nnot counted: " + content.Count(server.AppOnly, "tool") + " that only an app's page may call"
	}
	if follows {
		heading = "\n" + heading
	}
	if _, err := a.stdout.WriteString(heading + "\n"); err != nil {
		return err
	}

	var rows [][]string
	addRow := func(item costItemLine) {
		tokens, namesOnly := content.Number(item.Tokens), content.Number(item.NamesOnly)
		rows = append(rows, []string{tokens, namesOnly, string(item.Kind), item.Name, item.Cut})
	}
	var rest costItemLine
	for i, item := range newCostLine(server).Items {
		if i < maxCostRows || a.embedded.all {
			addRow(item)
			continue
		}
		rest.Tokens += item.Tokens
		rest.NamesOnly += item.NamesOnly
	}
	if more := len(server.Items) - len(rows); more > 0 {
		rest.Name = content.Number(more) + " more; --all lists them"
		addRow(rest)
	}
	return a.printTable([]column{
		{title: "TOKENS", alignRight: true}, {title: "NAMES ONLY", alignRight: true}, {title: "KIND"}, {title: "NAME"},
		{title: "DESCRIPTION CUT", optional: true},
	}, rows)
}
