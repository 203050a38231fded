package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// call is the latest run of a tool or fetch of a prompt. It goes on when the cursor leaves.
type call struct {
	key      catalog.Key
	started  time.Time
	job      feed.Job
	progress resource.Progress
	outcome
}

type outcome struct {
	result     *resource.Reading
	violations []schema.Violation
	err        error
}

// maxCalls is how many finished calls keep their results.
const maxCalls = 16

// uri names the result in the context, apart from the definition and from other runs.
func (c *call) uri() string { return contextURI(c.key) + "#" + c.started.Format("15:04:05.000") }

func (m *model) callOf(key catalog.Key) *call {
	if at := slices.IndexFunc(m.calls, func(c *call) bool { return c.key == key }); at >= 0 {
		return m.calls[at]
	}
	return nil
}

func (m *model) forgetCall(c *call) {
	c.job.Stop()
	m.calls = slices.DeleteFunc(m.calls, func(other *call) bool { return other == c })
}

func (m *model) cancelCall(c *call) tea.Cmd {
	m.forgetCall(c)
	return tea.Batch(m.describe(), notice.Say("Cancelled. The server may have done part of the work."))
}

// definition is a tool, prompt or template as a model is given it.
func definition(item *resource.Resource) *resource.Reading {
	return &resource.Reading{Parts: []resource.Part{{MIMEType: "application/json", Data: item.Raw}}}
}

// describe previews a template, tool or prompt: its latest result, or else what it takes.
func (m *model) describe() tea.Cmd {
	s := m.subject
	if s.key.Kind <= catalog.Resource {
		return nil
	}
	document := preview.Document{Key: documentKey(s.key), URI: contextURI(s.key), Name: s.item.Name}
	m.subject.stat = nil
	if c := m.callOf(s.key); c != nil && c.result != nil {
		document.Key, document.Reading = document.Key+c.uri(), c.result
		return tea.Batch(m.show(document), m.measure(c.result))
	}
	return feed.Do(s.ctx, func() (string, error) {
		switch s.key.Kind {
		case catalog.Tool:
			return schema.DescribeTool(s.layout.Tool(s.index)), nil
		case catalog.Prompt:
			return schema.DescribePrompt(s.layout.Prompt(s.index)), nil
		}
		return schema.DescribeTemplate(s.layout.Template(s.index)), nil
	}, func(text string, _ error) tea.Cmd {
		document.Reading = &resource.Reading{
			Parts: []resource.Part{{MIMEType: "text/markdown", Data: text}},
			Wire:  func() string { return s.item.Raw },
		}
		return tea.Batch(m.show(document), m.measure(definition(s.item)))
	})
}

// fillIn opens the subject's form. Nothing is sent until that is submitted.
func (m *model) fillIn() tea.Cmd {
	s := m.subject
	if c := m.callOf(s.key); c != nil && c.job.Running() {
		return notice.Say("It is still running")
	}
	ctx, cancel := context.WithCancel(s.server.ctx)
	open := &openForm{close: cancel}
	switch conn := s.server.Conn; s.key.Kind {
	case catalog.Template:
		open.Model = form.ForTemplate(ctx, m.theme, conn, s.layout.Template(s.index))
		open.submit = func(filled form.Outcome) tea.Cmd { return m.openURI(s.key.Server, filled.URI) }
	case catalog.Prompt:
		open.Model = form.ForPrompt(ctx, m.theme, conn, s.layout.Prompt(s.index))
		open.submit = func(filled form.Outcome) tea.Cmd {
			return m.run(s, func(ctx context.Context, _ func(resource.Progress)) (done outcome) {
				done.result, done.err = conn.GetPrompt(ctx, s.key.ID, filled.Arguments)
				return done
			})
		}
	default:
		tool := s.layout.Tool(s.index)
		open.Model = form.ForTool(m.theme, tool)
		open.submit = func(filled form.Outcome) tea.Cmd {
			return m.run(s, func(ctx context.Context, progress func(resource.Progress)) (done outcome) {
				done.result, done.violations, done.err = schema.Call(ctx, conn, tool, filled.JSON, progress)
				return done
			})
		}
	}
	return m.openForm(open)
}

func (m *model) run(s subject, work func(context.Context, func(resource.Progress)) outcome) tea.Cmd {
	if before := m.callOf(s.key); before != nil {
		m.forgetCall(before)
	}
	if at := slices.IndexFunc(m.calls, func(c *call) bool { return !c.job.Running() }); at >= 0 && len(m.calls) >= maxCalls {
		m.forgetCall(m.calls[at])
	}
	c := &call{key: s.key, started: time.Now()}
	m.calls = append(m.calls, c)
	ctx, progress := c.job.Restart(s.server.ctx), make(chan resource.Progress, 1)
	report := func(p resource.Progress) {
		select {
		case progress <- p:
		default: // the screen is still drawing the last one
		}
	}
	return tea.Batch(
		feed.Follow(ctx, feed.Receive(ctx, progress), func(p resource.Progress) tea.Cmd {
			c.progress = p
			return nil
		}),
		feed.Do(ctx, func() (outcome, error) { return work(ctx, report), nil }, func(done outcome, _ error) tea.Cmd {
			c.job.Stop()
			if c.outcome = done; c.key != m.subject.key {
				return notice.Say("%s has finished", c.key.ID)
			}
			return m.describe()
		}),
	)
}
