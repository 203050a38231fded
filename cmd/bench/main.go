// Command bench times the real mcpview binary beside other tools, through the
// command line and through a terminal emulator, and prints Markdown tables.
//
//	go run ./cmd/bench                  # the main cases
//	go run ./cmd/bench -runs 3 wide     # a group, a case, or the start of a name
//	go run ./cmd/bench -shrink 100 all  # only to see that every case works
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// helperCommands are the programs that bench starts itself as.
var helperCommands = map[string]func(args []string) error{"load-server": runLoadServer, "stock-client": runStockClient}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if len(os.Args) > 1 && helperCommands[os.Args[1]] != nil {
		stop()
		err = helperCommands[os.Args[1]](os.Args[2:])
	} else {
		err = run(ctx, os.Args[1:], os.Stdout)
		stop()
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("bench [CASE | main | wide | all]...", flag.ContinueOnError)
	runs := flags.Int("runs", 5, "timed runs of each program, after one that warms up and measures memory")
	shrink := flags.Int("shrink", 1, "divide the sizes of the inputs by this")
	binary := flags.String("binary", "", "time this mcpview, instead of building one")
	list := flags.Bool("list", false, "list the cases")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *runs < 1 || *shrink < 1 {
		return errors.New("-runs and -shrink must be at least 1")
	}
	if *list {
		for _, c := range allCases() {
			fmt.Fprintf(out, "%-5s %s\n", c.group, c.name)
		}
		return nil
	}
	cases, err := chooseCases(flags.Args())
	if err != nil {
		return err
	}
	r, err := newRunner(ctx, *binary, *shrink)
	if err != nil {
		return err
	}
	defer r.close()

	table := &report{out: out}
	table.begin(*runs, *shrink)
	var failures []error
	for _, c := range cases {
		row, err := r.measure(c, *runs)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		table.add(c, row)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
	}
	return errors.Join(failures...)
}

// registered holds the cases of other files, in the order of the files' names.
var registered []benchCase

// register adds cases to the end of their groups. A file calls it from its init.
func register(cases ...benchCase) { registered = append(registered, cases...) }

// allCases has each group's cases together, since a group is one table.
func allCases() []benchCase {
	cases := slices.Concat(mainCases(), wideCases(), registered)
	slices.SortStableFunc(cases, func(a, b benchCase) int { return strings.Compare(a.group, b.group) })
	return cases
}

// chooseCases takes groups and names. A word that is neither is the start of names.
func chooseCases(words []string) ([]benchCase, error) {
	if len(words) == 0 {
		words = []string{mainGroup}
	}
	all, chosen := allCases(), map[string]bool{}
	for _, word := range words {
		exact := func(c benchCase) bool { return word == "all" || word == c.group || word == c.name }
		anyExact, found := slices.ContainsFunc(all, exact), false
		for _, c := range all {
			if exact(c) || !anyExact && strings.HasPrefix(c.name, word) {
				chosen[c.name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("there is no case %q; -list names them, and flags go first", word)
		}
	}
	return slices.DeleteFunc(all, func(c benchCase) bool { return !chosen[c.name] }), nil
}
