package tui

import (
	"context"
	"errors"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview"
)

// follower keeps one resource's content current.
type follower struct {
	key     catalog.Key
	item    resource.Resource
	stop    context.CancelFunc
	update  resource.Update
	changed time.Time
	// kept is set by w: it goes on when the cursor leaves. unseen is a change since then.
	kept, unseen bool
}

func (f *follower) deleted() bool {
	return f.update.Reading != nil && errors.Is(f.update.Err, resource.ErrNotFound)
}

func (f *follower) document() preview.Document {
	return preview.Document{
		Key: documentKey(f.key), URI: f.item.URI, Name: f.item.Name, MIMEType: f.item.MIMEType,
		Reading: f.update.Reading, Deleted: f.deleted(),
	}
}

// read starts to follow the subject, unless that has begun.
func (m *model) read() tea.Cmd {
	s := &m.subject
	if f := m.followers[s.key]; f != nil {
		if m.options.Manual && f.update.Stale {
			s.server.Refresh(s.key.ID)
		}
		return nil
	}
	ctx, stop := context.WithCancel(s.server.ctx)
	f := &follower{key: s.key, item: *s.item, stop: stop}
	m.followers[s.key] = f
	updates := s.server.Follow(ctx, s.key.ID, resource.FollowOptions{Manual: m.options.Manual})
	return tea.Batch(m.startGrace(), feed.Follow(ctx, updates, func(update resource.Update) tea.Cmd { return m.receiveUpdate(f, update) }))
}

func (m *model) unfollow(f *follower) {
	f.stop()
	delete(m.followers, f.key)
}

func (m *model) receiveUpdate(f *follower, update resource.Update) tea.Cmd {
	before, wasDeleted := f.update.Reading, f.deleted()
	f.update = update
	changed := before != update.Reading || wasDeleted != f.deleted()
	if changed && before != nil {
		f.changed, f.unseen = time.Now(), true
	}
	switch {
	case !changed:
		return nil
	case f.key == m.subject.key:
		return m.showUpdate(f)
	}
	m.preview.Remember(f.document())
	return nil
}

func (m *model) showUpdate(f *follower) tea.Cmd {
	f.unseen = false
	if f.update.Reading == nil {
		return nil
	}
	return tea.Batch(m.show(f.document()), m.measure(f.update.Reading), m.keepAgeTrue(f))
}

// keepAgeTrue repaints when "changed 2 s ago" stops being so, and not before.
func (m *model) keepAgeTrue(f *follower) tea.Cmd {
	if f.changed.IsZero() {
		return nil
	}
	_, holds := details.Age(f.changed)
	return feed.After(m.subject.clockJob.Restart(m.subject.ctx), holds, func() tea.Cmd { return m.keepAgeTrue(f) })
}

func (m *model) readAgain() tea.Cmd {
	s := &m.subject
	if s.key.Kind != catalog.Resource {
		return m.listAgain()
	}
	if !s.server.connected() {
		s.server.Reconnect()
	}
	s.server.Refresh(s.key.ID)
	if m.followers[s.key] == nil {
		return m.read()
	}
	return notice.Say("Reading again")
}

func (m *model) toggleWatch() tea.Cmd {
	s := &m.subject
	if s.key.Kind != catalog.Resource {
		return notice.Say("Only a resource can be watched")
	}
	cmd := m.read()
	f := m.followers[s.key]
	if f.kept = !f.kept; !f.kept {
		if f.deleted() || !s.layout.Rows[s.index].Unlisted() {
			m.catalog.Forget(s.key.Server, s.key.ID)
		}
		return notice.Say("No longer watched once the cursor leaves")
	}
	m.catalog.Open(s.key.Server, f.item) // so that its deletion shows as a change
	return tea.Batch(cmd, notice.Say("Watching: the tree will mark its changes"))
}

// liveState says in a symbol and in words how current a resource's content is.
func (m *model) liveState(f *follower) (symbol, phrase paint.Span) {
	text, style := "○ not live", m.theme.Muted
	switch {
	case f == nil:
		text = "○ not read"
	case f.deleted():
		text, style = "✗ deleted", m.theme.Error
	case f.update.Reading == nil && f.update.Err != nil:
		text, style = "✗ failed", m.theme.Error
	case f.update.Reading == nil:
		text = "◌ reading"
	case f.update.Err != nil:
		text, style = "! stale: "+paint.OneLine(cause(f)), m.theme.Warning
	case f.update.Stale:
		text, style = "! stale", m.theme.Warning
	case f.unseen:
		text, style = "◆ changed", m.theme.Warning
	case f.update.Live == resource.Live:
		text, style = "● live", m.theme.Success
	case f.update.Live == resource.Polling:
		text, style = "◐ polling", m.theme.Success
	}
	return paint.Span{Text: string([]rune(text)[0]), Style: style}, paint.Span{Text: text, Style: style}
}

// cause is a follower's error without the server and URI, which are on screen already.
func cause(f *follower) string {
	return strings.TrimPrefix(strings.TrimPrefix(f.update.Err.Error(), f.key.Server+": "), f.key.ID+": ")
}
