package tui

import (
	"cmp"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/screen"
	"github.com/mcpview/mcpview/tui/search"
	"github.com/mcpview/mcpview/tui/servers"
	"github.com/mcpview/mcpview/tui/tree"
)

type model struct {
	ctx     context.Context
	options Options
	theme   *themes.Theme
	// original is the theme before it was fitted to the terminal's colours.
	original      *themes.Theme
	colours       colorprofile.Profile
	themeChosen   bool
	width, height int
	// fitted is the geometry that the panes were last given.
	fitted geometry

	servers []*server
	// closing are the servers that were disconnected and have yet to exit.
	closing  []*server
	defined  *config.Config
	catalog  *catalog.Catalog
	snapshot *catalog.Snapshot

	tree           *tree.Model
	preview        *preview.Model
	previewFocused bool
	zoomed         bool
	// steered is set once the cursor is the user's, and no longer seeks the first resource.
	steered bool
	subject subject
	showing showing
	// followers are the subject's resource and those kept watched.
	followers map[catalog.Key]*follower
	calls     []*call
	trail     []catalog.Key

	context     *contextpane.Model
	search      *search.Model
	serversPane *servers.Model
	// screen covers the tree and the preview. screenJob is its work, and opener the action that toggles it.
	screen    screen.Screen
	screenJob feed.Job
	opener    keys.Action
	// forms take the preview's place, the first one at a time.
	forms  []*openForm
	prompt *prompt
	// terminalQuestions take the keys before all else, the first one at a time.
	terminalQuestions []*terminalQuestion
	ahead             typeAhead

	notice    notice.Msg
	noticeJob feed.Job
	scratch   desktop.Scratch
	suspender suspender
	// whenBuilt waits for the context's output.
	whenBuilt func(output string) tea.Cmd
	picked    string
}

func newModel(ctx context.Context, options Options) *model {
	options.Editor = cmp.Or(options.Editor, &desktop.Editor{})
	m := &model{
		ctx: ctx, options: options, theme: &themes.Theme{}, themeChosen: options.Theme != nil, defined: &config.Config{},
		catalog: catalog.New(), snapshot: &catalog.Snapshot{Layout: catalog.Lay()}, followers: map[catalog.Key]*follower{},
	}
	if m.themeChosen {
		m.setTheme(options.Theme)
	} else {
		m.setTheme(themes.Default(true))
	}
	m.tree = tree.New(ctx, m.theme)
	m.preview = preview.New(m.theme)
	m.preview.IsResource = m.isResource
	m.context = contextpane.New(ctx, m.theme, options.Context)
	m.serversPane = servers.New(m.theme, m.openServer)
	m.search = search.New(ctx, m.theme, search.Browser{Resources: m.allResources, Open: m.openHit, Toggle: m.toggleMarks, Marked: m.marked, Close: m.closeScreen})
	return m
}

// setTheme overwrites the theme that all panes share.
func (m *model) setTheme(theme *themes.Theme) {
	m.original, *m.theme = theme, *theme
	if m.colours == colorprofile.ANSI256 {
		m.theme.ReduceTo256()
	}
}

func (m *model) close() {
	m.preview.Close()
	m.scratch.Remove()
}

func (m *model) Init() tea.Cmd {
	cmds := []tea.Cmd{
		tea.RequestBackgroundColor,
		feed.Follow(m.ctx, m.catalog.Follow(m.ctx), m.showSnapshot),
		feed.Follow(m.ctx, feed.Receive(m.ctx, m.options.Questions), m.ask),
		m.followMessages(),
	}
	for _, conn := range m.options.Conns {
		cmds = append(cmds, m.attach(conn))
	}
	if marked := m.options.Marked; marked != nil {
		cmds = append(cmds, feed.Do(m.ctx, func() ([]bundle.Item, error) { return marked(m.ctx) }, func(items []bundle.Item, err error) tea.Cmd {
			if err != nil {
				return notice.Fail(err)
			}
			return m.context.Add(items...)
		}))
	}
	return tea.Batch(cmds...)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return m, tea.Batch(m.receive(msg), m.settle(), m.release())
}

// settle follows every change: whatever happened, the rest follows from the state that it left.
func (m *model) settle() tea.Cmd {
	m.closeTerminalQuestions()
	return tea.Batch(m.closeFinishedForm(), m.followCursor(), m.fit(), m.useBuiltContext())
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
		m.hold(msg)
	case tea.PasteMsg:
		m.hold(msg)
	case tea.MouseMsg:
		return m.mouse(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		if !m.themeChosen && msg.IsDark() != m.theme.Dark {
			m.setTheme(themes.Default(msg.IsDark()))
		}
	case tea.ColorProfileMsg:
		m.colours = msg.Profile
		m.setTheme(m.original)
	case notice.Msg:
		return m.say(msg)
	case preview.OpenMsg:
		if m.screen == nil {
			return m.openURI(m.subject.key.Server, msg.URI)
		}
	case preview.MarkMsg:
		return m.markShown(msg)
	case preview.CopyMsg:
		return m.copyText(msg.What, msg.Text)
	default:
		// A text input reads the clipboard with a message of its own.
		return m.typed(msg)
	}
	return nil
}

func (m *model) say(msg notice.Msg) tea.Cmd {
	m.notice = msg
	if msg.Failed {
		m.noticeJob.Stop()
		return nil // until the next key: it may take a while to read
	}
	return feed.After(m.noticeJob.Restart(m.ctx), 4*time.Second, func() tea.Cmd {
		m.notice = notice.Msg{}
		return nil
	})
}

func (m *model) showSnapshot(snapshot *catalog.Snapshot) tea.Cmd {
	m.snapshot = snapshot
	cmd := m.tree.SetLayout(snapshot.Layout)
	if !m.steered {
		m.seekFirstResource()
	}
	return tea.Batch(cmd, m.countTools(), m.explainIncomplete())
}

// seekFirstResource keeps the cursor on the first resource while that can still change
// for free. An external server's first page settles it, since each move costs a read.
func (m *model) seekFirstResource() {
	m.tree.GoToFirstItem()
	if len(m.servers) > 0 && m.options.Start != "" {
		m.tree.MoveTo(catalog.Key{Server: m.servers[0].Name(), Kind: catalog.Resource, ID: m.options.Start})
	}
	if i, ok := m.tree.Current(); ok {
		key := m.tree.Layout().Key(i)
		from := m.server(key.Server)
		m.steered = key.Kind == catalog.Resource && from != nil && (!from.embedded() || m.snapshot.Listings[key.Server].Done)
	}
}
