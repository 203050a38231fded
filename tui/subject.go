package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/preview"
)

// subject is the row under the cursor. With no server, there is none.
type subject struct {
	key    catalog.Key
	server *server
	layout *catalog.Layout
	index  int
	item   *resource.Resource
	since  time.Time

	// ctx ends when the cursor leaves.
	ctx      context.Context
	leave    context.CancelFunc
	stat     *bundle.Stat
	statJob  feed.Job
	clockJob feed.Job
	// late is set once a key has waited for it in vain, and none waits again until it has content.
	late bool
}

// showing is what the preview pane holds, which lags behind the subject.
type showing struct {
	key      catalog.Key
	document preview.Document
	// overdue is set when the subject's content is so late that the old one would mislead.
	overdue bool
	grace   feed.Job
	asked   destination
}

const (
	// A move this soon after the last is a held key, and its read waits until the cursor rests.
	// Keys repeat every 30 to 90 ms. Local reads are free, so they wait for less.
	restExternal = 120 * time.Millisecond
	restEmbedded = 45 * time.Millisecond
	// gracePeriod is how long old content stays up, so that a quick read does not flicker.
	gracePeriod = 150 * time.Millisecond
	// measureDelay lets the preview paint before tokens are counted.
	measureDelay = 60 * time.Millisecond
)

// followCursor makes the row under the cursor the subject.
func (m *model) followCursor() tea.Cmd {
	next, s := subject{layout: m.tree.Layout()}, &m.subject
	if i, ok := m.tree.Current(); ok {
		next.key, next.index, next.item = next.layout.Key(i), i, next.layout.Rows[i].Entry
		next.server = m.server(next.key.Server)
	}
	if next.server == nil {
		next = subject{}
	}
	if next.key == s.key && next.server == s.server {
		redefined := s.key.Kind > catalog.Resource && s.item != next.item && s.item.Raw != next.item.Raw
		if s.layout, s.index, s.item = next.layout, next.index, next.item; redefined {
			return m.describe()
		}
		return nil
	}

	rested := time.Since(s.since)
	if s.server == nil || s.item == nil && !m.steered {
		rested = time.Hour
	}
	m.leaveSubject()
	if m.subject = next; next.server == nil {
		return nil
	}
	s.since = time.Now()
	s.ctx, s.leave = context.WithCancel(s.server.ctx)
	if s.item == nil {
		m.emptyPreview()
	}
	if s.key.Kind != catalog.Resource {
		m.catalog.Keep("", nil)
		return tea.Batch(m.startGrace(), m.describe())
	}
	m.catalog.Keep(s.key.Server, s.item)
	rest := restExternal
	if s.server.embedded() {
		rest = restEmbedded
	}
	switch f := m.followers[s.key]; {
	case f != nil:
		return tea.Batch(m.startGrace(), m.showUpdate(f))
	case m.options.Manual && m.showing.asked.key != s.key || s.item.IsDirectory():
		m.emptyPreview()
		return nil
	case rested > rest && !m.tree.Typing():
		return tea.Batch(m.startGrace(), m.read())
	}
	return tea.Batch(m.startGrace(), feed.After(s.ctx, rest, m.read))
}

func (m *model) leaveSubject() {
	s := &m.subject
	if s.server == nil {
		return
	}
	s.leave()
	if f := m.followers[s.key]; f != nil && !f.kept {
		m.unfollow(f)
		if f.update.Reading == nil && f.update.Err != nil {
			m.catalog.Forget(s.key.Server, s.key.ID) // a mistyped URI does not stay in the tree
		}
	}
}

func (m *model) startGrace() tea.Cmd {
	if m.showing.grace.Running() || m.subject.item == nil {
		return nil
	}
	return feed.After(m.showing.grace.Restart(m.ctx), gracePeriod, func() tea.Cmd {
		m.preview.Close()
		m.showing.overdue = true
		return nil
	})
}

// emptyPreview stops the work on content that is no longer on screen.
func (m *model) emptyPreview() {
	m.preview.Close()
	m.showing.grace.Stop()
	m.showing = showing{asked: m.showing.asked}
}

// previewIsCurrent reports whether the preview pane holds the subject's content.
func (m *model) previewIsCurrent() bool {
	c := m.callOf(m.subject.key)
	return m.subject.item != nil && m.showing.key == m.subject.key && !m.showing.grace.Running() &&
		(m.subject.key.Kind != catalog.Resource || m.followers[m.subject.key] != nil) && (c == nil || c.result != nil)
}

// contentIsComing reports whether the subject will have content without another key.
func (m *model) contentIsComing() bool {
	return m.subject.item != nil && !m.previewIsCurrent() && m.obstacle().headline == ""
}

// show puts the subject's content in the preview.
func (m *model) show(document preview.Document) tea.Cmd {
	s := &m.subject
	if asked := m.showing.asked; asked.key == s.key {
		document.Part, document.Line = asked.part, asked.line
	}
	m.showing.grace.Stop()
	m.showing = showing{key: s.key, document: document}
	s.late = false
	return m.preview.Show(document)
}

func documentKey(key catalog.Key) string {
	return key.Server + "\x00" + key.Kind.String() + "\x00" + key.ID
}

// measure counts the subject's tokens in the background.
func (m *model) measure(reading *resource.Reading) tea.Cmd {
	s := &m.subject
	ctx, item := s.statJob.Restart(s.ctx), *s.item
	delay := measureDelay
	if s.stat != nil {
		delay = 0 // a resource that never stops changing would never be counted
	}
	return feed.After(ctx, delay, func() tea.Cmd {
		return feed.Do(ctx, func() (bundle.Stat, error) { return bundle.Measure(ctx, item, reading) }, func(stat bundle.Stat, err error) tea.Cmd {
			if s.stat = nil; err == nil {
				s.stat = &stat
			}
			return nil
		})
	})
}
