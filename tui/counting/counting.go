// Package counting is the switch between sizes and tokens in the tree. It gives the tree the counts as they come,
// and asks the user before an external server is read for them.
package counting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/tree"
)

// Model belongs to the update loop.
type Model struct {
	ctx     context.Context
	servers *connections.Set
	tree    *tree.Model
	footer  *footer.Model

	// counter is nil until tokens are first asked for.
	counter *tokensum.Counter
	// plan is nil while sizes show.
	plan *tokensum.Plan
	// report is the newest since tokens were turned on, or nil.
	report *tokensum.Report
	// mayAsk is set until the user has been asked about the external servers, or there was no need to.
	mayAsk bool
}

// New returns a Model that shows sizes. Its work ends with ctx.
func New(ctx context.Context, servers *connections.Set, pane *tree.Model, bottom *footer.Model) *Model {
	return &Model{ctx: ctx, servers: servers, tree: pane, footer: bottom}
}

// On reports whether the tree shows tokens.
func (m *Model) On() bool { return m.report != nil }

// KeyMustWait reports whether the rows are about to be sorted, or a question to be asked.
func (m *Model) KeyMustWait() bool { return m.plan != nil && m.report == nil }

// UserActed puts a key ahead of the counting.
func (m *Model) UserActed() {
	if m.counter != nil {
		m.counter.Rest()
	}
}

// Toggle turns tokens on or off.
func (m *Model) Toggle() tea.Cmd {
	if m.plan != nil {
		return m.turnOff()
	}
	if m.servers.Snapshot.Items == 0 {
		return notice.Say("There is nothing to count")
	}
	var follow tea.Cmd
	if m.counter == nil {
		m.counter = tokensum.NewCounter()
		follow = feed.Follow(m.ctx, m.counter.Follow(m.ctx), m.show)
	}
	m.mayAsk = true
	m.setPlan()
	return follow
}

func (m *Model) turnOff() tea.Cmd {
	m.plan, m.report = nil, nil
	m.counter.Set(nil)
	return m.tree.ShowTokens(nil)
}

// Update has a new listing counted. Call it after each change.
func (m *Model) Update() {
	if m.report != nil && m.plan.Layout != m.servers.Snapshot.Layout {
		m.setPlan()
	}
}

func (m *Model) setPlan() {
	m.plan = &tokensum.Plan{Layout: m.servers.Snapshot.Layout}
	for _, server := range m.servers.All() {
		m.plan.Conns = append(m.plan.Conns, server.Conn)
	}
	m.counter.Set(m.plan)
}

// show takes a report. Once tokens show, one for an earlier plan will do, or a growing listing would never show.
func (m *Model) show(report *tokensum.Report) tea.Cmd {
	if m.report == nil && report.Plan != m.plan {
		return nil
	}
	mustAsk := m.mayAsk && len(report.Unread) > 0
	m.mayAsk = false
	if mustAsk {
		m.ask(report)
		if report.Total.Counted == 0 && !report.Reading {
			return m.turnOff() // There is nothing to show unless the answer is yes.
		}
	}
	m.report = report
	return m.tree.ShowTokens(report.Tree)
}

func (m *Model) ask(report *tokensum.Report) {
	reads := 0
	for _, entries := range report.Unread {
		reads += len(entries)
	}
	byName := func(a, b *client.Conn) int { return strings.Compare(a.Name(), b.Name()) }
	names := workspace.Names(slices.SortedFunc(maps.Keys(report.Unread), byName))
	question := fmt.Sprintf("Counting tokens takes %s from %s. Go ahead?", content.Count(reads, "read"), names)
	m.footer.Confirm(question, func() tea.Cmd {
		m.setPlan()
		m.counter.Allow(report)
		return nil
	})
}

// Title names the tree's pane while tokens show, with the total and what it lacks.
func (m *Model) Title() string {
	total := m.report.Total
	title := "Tokens"
	if total.Counted > 0 {
		title += " · " + total.Exact()
	}
	switch {
	case total.Uncounted > 0 && m.report.Reading:
		title += fmt.Sprintf(" · counting %d%%", 100*int(total.Counted+total.Failed)/int(total.Resources()))
	case total.Uncounted > 0:
		title += " · " + content.Number(total.Uncounted) + " not read"
	case total.Failed > 0:
		title += " · " + content.Number(total.Failed) + " failed"
	}
	return title
}
