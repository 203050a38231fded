package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/tui/changes"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/counting"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/export"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/marks"
	"github.com/mcpview/mcpview/tui/navigate"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/restarts"
	"github.com/mcpview/mcpview/tui/screen"
	"github.com/mcpview/mcpview/tui/search"
	"github.com/mcpview/mcpview/tui/servers"
	"github.com/mcpview/mcpview/tui/subject"
	"github.com/mcpview/mcpview/tui/suspend"
	"github.com/mcpview/mcpview/tui/themepicker"
	"github.com/mcpview/mcpview/tui/tree"
)

type model struct {
	ctx     context.Context
	options Options
	// Host has what the screens use too: the theme, the keys, the footer, the key queue and the exporter.
	screen.Host
	activeTheme *themepicker.Active
	suspender   suspend.Suspender
	layout      layout
	// measuresGraphemes is set once the terminal has agreed to give an emoji of several characters one width.
	measuresGraphemes bool

	servers     *connections.Set
	tree        *tree.Model
	preview     *preview.Model
	subject     *subject.Model
	navigator   *navigate.Navigator
	dialogs     *dialogs.Model
	counting    *counting.Model
	restarts    *restarts.Model
	changes     *changes.Model
	folderMarks marks.Folders
	lastRun     *marks.LastRun

	// screen covers the tree and the preview. It is nil when they show.
	screen *openScreen
	// These screens keep their state while they are closed.
	context    *contextpane.Model
	search     *search.Model
	serverList *servers.Model
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{ctx: ctx, options: options, activeTheme: themepicker.NewActive(options.Theme)}
	m.Theme, m.Keys, m.CloseScreen = m.activeTheme.Theme, options.Keys, m.closeScreen
	m.Footer = footer.New(ctx, m.Theme, m.Keys)
	m.Queue = keyqueue.New(ctx, keyqueue.Receiver{Wait: m.waitFor, Uses: m.usesAltKey, Handle: m.handle})
	m.Export = export.New(ctx, m.Keys, m.Footer, m.Queue, options.Editor)
	m.dialogs = dialogs.New(m.Theme, m.Queue)

	m.servers = connections.New(ctx, m.Keys)
	m.tree = tree.New(ctx, m.Theme)
	m.counting = counting.New(ctx, m.servers, m.tree, m.Footer)
	m.preview = preview.New(m.Theme)
	m.preview.IsResource = func(uri string) bool { return m.servers.Has(m.subject.Row().Key.Server, uri) }
	subjectOptions := subject.Options{
		Theme: m.Theme, Keys: m.Keys, Servers: m.servers, Preview: m.preview, Manual: options.Manual,
		OpenURI: func(server, uri string) tea.Cmd { return m.navigator.OpenURI(server, uri) },
	}
	if options.Against != nil {
		subjectOptions.ReadOld = options.Against.ReadOld
	}
	m.subject = subject.New(ctx, subjectOptions)
	m.navigator = navigate.New(m.servers, m.tree, m.subject, options.Start)
	m.restarts = restarts.New(ctx, m.Host, m.servers, options.OnSave)
	m.restarts.KeepsMarks = options.Against != nil
	m.changes = changes.New(ctx, changes.Options{
		Host: m.Host, Servers: m.servers, Subject: m.subject, Preview: m.preview, Restarts: m.restarts,
		Against: options.Against,
	})

	m.context = contextpane.New(ctx, m.Host, options.Context, options.Picking)
	m.context.SetVersion(options.Version)
	m.lastRun = marks.NewLastRun(ctx, options.MarksDir, m.servers, m.context)
	m.search = search.New(ctx, m.Host, search.Browser{
		Resources: func() search.Resources { return search.Listed(m.servers) },
		Open:      m.openHit, Toggle: m.context.Toggle, Marked: m.context.HasItem,
	})
	m.serverList = servers.New(ctx, m.Host, options.Workspace, m.servers, servers.Browser{
		GoTo: m.goToServer, Retry: m.retry, Login: m.login, Drop: m.dropServer,
	})
	return m
}

func (m *model) close() {
	m.preview.Close()
	m.Export.RemoveCopies()
}

func (m *model) Init() tea.Cmd {
	cmds := []tea.Cmd{
		tea.RequestBackgroundColor,
		m.servers.Follow(m.navigator.ShowSnapshot),
		m.dialogs.Follow(m.ctx, m.options.Inbox, m.Footer, m.Keys),
		m.context.Load(m.options.Workspace, m.options.Marked),
		m.restarts.FollowSaves(),
	}
	for _, conn := range m.options.Workspace.Conns() {
		cmds = append(cmds, m.servers.Attach(conn))
	}
	return tea.Batch(append(cmds, m.changes.Follow())...)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return m, tea.Batch(m.receive(msg), m.reconcile(), m.Queue.Release())
}

// reconcile brings the parts in line with each other after a change, whatever that was.
func (m *model) reconcile() tea.Cmd {
	submit, submitted := m.dialogs.CloseFinished()
	if submitted && m.layout.narrow() {
		m.focusPreview(true) // or the result would be out of sight
	}
	renew, follow := m.dialogs.Renew(), m.navigator.UpdateSubject()
	m.Queue.SetRevision(m.subject.Revision())
	m.counting.Update()
	m.restarts.Update(m.subject.IsCalling())
	folderMarks := m.folderMarks.Update(m.ctx, m.servers.Snapshot.Layout, m.context.Items())
	return tea.Batch(submit, renew, follow, folderMarks, m.lastRun.Update(), m.changes.Update(), m.arrange())
}

func (m *model) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case feed.Msg:
		return msg()
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			if m.options.Interrupted != nil {
				m.options.Interrupted()
			}
			return tea.Quit
		}
		m.enqueue(msg)
	case tea.PasteMsg:
		m.enqueue(msg)
	case tea.MouseMsg:
		return m.mouse(msg)
	case tea.WindowSizeMsg:
		m.layout.width, m.layout.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.activeTheme.SetBackground(msg.IsDark())
	case tea.ColorProfileMsg:
		m.activeTheme.SetColours(msg.Profile)
	case tea.ModeReportMsg:
		if msg.Mode == ansi.ModeUnicodeCore { // Bubble Tea turns the mode on wherever it can be.
			m.measuresGraphemes = msg.Value.IsSet() || msg.Value == ansi.ModeReset
		}
	case notice.Msg:
		return m.Footer.Show(msg)
	case preview.OpenMsg:
		if m.screen == nil {
			return m.navigator.OpenURI(m.subject.Row().Key.Server, msg.URI)
		}
	case preview.MarkMsg:
		if m.screen == nil {
			return m.marker().Shown(msg)
		}
	case preview.CopyMsg:
		return m.Export.CopyText(msg.What, msg.Text)
	default:
		// A text input reads the clipboard with a message of its own.
		if input := m.input(); input != nil {
			return input(msg)
		}
	}
	return nil
}

func (m *model) marker() marks.Marker {
	return marks.Marker{Servers: m.servers, Tree: m.tree, Subject: m.subject, Context: m.context}
}
