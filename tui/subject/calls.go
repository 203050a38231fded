package subject

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// maxCalls is how many finished calls keep their results.
const maxCalls = 16

// call is the latest run of a tool or fetch of a prompt. It goes on when the cursor leaves.
type call struct {
	key      catalog.Key
	started  time.Time
	job      feed.Job
	progress resource.Progress
	answer
	err error
	// previous is the result of the run before, which this one can be compared with.
	previous *resource.Reading
	// showsDiff is set until the result of a repeated call has been shown as a diff.
	showsDiff bool
	// dismissed is set once the row shows its definition again. The result stays, for the next run's diff.
	dismissed bool
}

type answer struct {
	result *resource.Reading
	// violations are the result's, against the tool's output schema.
	violations []schema.Violation
}

// request sends a call and waits for its answer. It runs in the background.
type request func(ctx context.Context, progress func(resource.Progress)) (answer, error)

// uri names the result in the context, apart from the definition and from other runs.
func (c *call) uri() string { return ContextURI(c.key) + "#" + c.started.Format("15:04:05.000") }

func (m *Model) callOf(key catalog.Key) *call {
	for _, c := range m.calls {
		if c.key == key && !c.dismissed {
			return c
		}
	}
	return nil
}

// HasCall reports whether the row has a call: one that runs, has failed or has a result.
func (m *Model) HasCall() bool { return m.callOf(m.row.Key) != nil }

// DismissCall cancels the row's call or drops its outcome, and shows the definition again.
func (m *Model) DismissCall() tea.Cmd {
	wasRunning := m.State() == Calling
	if c := m.callOf(m.row.Key); c != nil {
		c.job.Stop()
		c.dismissed = true
	}
	show := m.showDefinitionOrResult()
	if wasRunning {
		return tea.Batch(show, notice.Say("Cancelled. The server may have done part of the work."))
	}
	return show
}

// IsRunning reports whether a tool or prompt has yet to answer.
func (m *Model) IsRunning(key catalog.Key) bool {
	c := m.callOf(key)
	return c != nil && c.job.Running()
}

// forgetCall ends a row's call, and returns the newest result that the row has had, if any.
func (m *Model) forgetCall(key catalog.Key) *resource.Reading {
	i := slices.IndexFunc(m.calls, func(c *call) bool { return c.key == key })
	if i < 0 {
		return nil
	}
	c := m.calls[i]
	c.job.Stop()
	m.calls = slices.Delete(m.calls, i, i+1)
	return cmp.Or(c.result, c.previous)
}

// showDefinitionOrResult previews a template, tool or prompt: its latest result, or else what it takes.
func (m *Model) showDefinitionOrResult() tea.Cmd {
	row := m.row
	document := preview.Document{Key: documentKey(row.Key), URI: ContextURI(row.Key), Name: row.Item.Name}
	m.visit.stat = nil
	m.visit.describing.Stop()
	if c := m.callOf(row.Key); c != nil && c.result != nil {
		document.Key, document.Reading = document.Key+c.uri(), c.result
		return tea.Batch(m.showResult(document, c), m.measure(c.result))
	}
	describe := func() (string, error) { return row.describe(), nil }
	return feed.Do(m.visit.describing.Restart(m.visit.ctx), describe, func(markdown string, _ error) tea.Cmd {
		document.Reading = &resource.Reading{
			Parts: []resource.Part{{MIMEType: "text/markdown", Data: markdown}},
			Wire:  func() string { return row.Item.Raw },
		}
		return tea.Batch(m.show(document), m.measure(definition(row.Layout, row.Index)))
	})
}

func (r Row) describe() string {
	switch r.Key.Kind {
	case catalog.Tool:
		return schema.DescribeTool(r.Layout.Tool(r.Index))
	case catalog.Prompt:
		return schema.DescribePrompt(r.Layout.Prompt(r.Index))
	}
	return schema.DescribeTemplate(r.Layout.Template(r.Index))
}

func (m *Model) startCall(row Row, send request) tea.Cmd {
	previous := m.forgetCall(row.Key)
	oldestFinished := slices.IndexFunc(m.calls, func(c *call) bool { return !c.job.Running() })
	if oldestFinished >= 0 && len(m.calls) >= maxCalls {
		m.forgetCall(m.calls[oldestFinished].key)
	}
	c := &call{key: row.Key, started: time.Now(), previous: previous}
	m.calls = append(m.calls, c)

	ctx, progress := c.job.Restart(row.Server.Context), make(chan resource.Progress, 1)
	report := func(p resource.Progress) {
		select {
		case progress <- p:
		default: // the screen is still drawing the last one
		}
	}
	showProgress := func(p resource.Progress) tea.Cmd {
		c.progress = p
		return nil
	}
	finish := func(answered answer, err error) tea.Cmd {
		c.job.Stop()
		c.answer, c.err = answered, err
		if c.key != m.row.Key {
			return notice.Say("%s has finished", c.key.ID)
		}
		return m.showDefinitionOrResult()
	}
	return tea.Batch(
		feed.Follow(ctx, feed.Receive(ctx, progress), showProgress),
		feed.Do(ctx, func() (answer, error) { return send(ctx, report) }, finish),
	)
}

// showResult shows a result, with the one before as its earlier version.
func (m *Model) showResult(document preview.Document, c *call) tea.Cmd {
	pane := m.options.Preview
	differs := c.previous != nil && !c.previous.SameContent(c.result)
	if differs && pane.Versions(document.Key) == 0 {
		pane.Remember(preview.Document{Key: document.Key, Reading: c.previous})
	}
	cmds := []tea.Cmd{m.show(document)}
	switch {
	case !c.showsDiff || c.previous == nil:
	case !differs:
		cmds = append(cmds, notice.Say("The result is the same as before"))
	case !pane.ShowsPast():
		for range firstChangedPart(c.previous, c.result) {
			cmds = append(cmds, pane.Do(keys.NextPart))
		}
		cmds = append(cmds, pane.Do(keys.ShowDiff))
	}
	c.showsDiff = false
	return tea.Batch(cmds...)
}

// firstChangedPart is the part of the preview that a diff should open on. Structured content comes after the others.
func firstChangedPart(before, now *resource.Reading) int {
	if len(now.Parts) == 0 || now.Parts[0].Role != "" {
		return 0 // a prompt's messages are one part
	}
	for i, part := range now.Parts {
		if i >= len(before.Parts) || part.Data != before.Parts[i].Data {
			return i
		}
	}
	if len(now.Structured) > 0 && !bytes.Equal(now.Structured, before.Structured) {
		return len(now.Parts)
	}
	return 0
}

// IsCalling reports whether any row has a call that is running.
func (m *Model) IsCalling() bool {
	return slices.ContainsFunc(m.calls, func(c *call) bool { return c.job.Running() })
}
