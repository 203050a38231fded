package keyqueue

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/internal/looptest"
)

const moment = time.Millisecond

// program records the keys that its queue delivers.
type program struct {
	*Queue
	*looptest.Loop
	t       *testing.T
	waits   map[string]Wait
	handled []string
}

func withProgram(t *testing.T, waits map[string]Wait, test func(*program)) {
	synctest.Test(t, func(t *testing.T) {
		p := &program{t: t, waits: waits}
		p.Queue = New(t.Context(), Receiver{
			Wait: func(key tea.KeyPressMsg) Wait { return p.waits[key.String()] },
			Uses: func(key tea.KeyPressMsg) bool { return key.Code == 'b' },
			Handle: func(msg tea.Msg) tea.Cmd {
				p.handled = append(p.handled, msg.(tea.KeyPressMsg).String())
				return nil
			},
		})
		p.Loop = looptest.New(t, func(msg tea.Msg) (cmd tea.Cmd) {
			switch msg := msg.(type) {
			case feed.Msg:
				cmd = msg()
			case tea.KeyPressMsg:
				p.Add(msg)
			}
			return tea.Batch(cmd, p.Release())
		})
		test(p)
	})
}

func (p *program) press(letters string) {
	for _, letter := range letters {
		p.Send(tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
}

func (p *program) wantAfter(duration time.Duration, want string) {
	p.t.Helper()
	p.Pass(duration)
	if got := strings.Join(p.handled, " "); got != want {
		p.t.Fatalf("handled %q, want %q", got, want)
	}
}

func TestKeysKeepTheirOrderBehindOneThatWaits(t *testing.T) {
	withProgram(t, map[string]Wait{"y": Short}, func(p *program) {
		p.press("jyk")
		p.wantAfter(time.Second, "j")
		p.waits = nil
		p.Send("the content has arrived")
		p.wantAfter(0, "j y k")
	})
}

func TestKeysWaitOnlyOnceForTheSameThing(t *testing.T) {
	withProgram(t, map[string]Wait{"y": Short}, func(p *program) {
		p.press("yy")
		p.wantAfter(maxWait-moment, "")
		p.wantAfter(2*moment, "y y")
		p.SetRevision(1)
		p.press("y")
		p.wantAfter(maxWait-moment, "y y")
	})
}

func TestALongWaitLastsWhileItDelaysNoOtherKey(t *testing.T) {
	withProgram(t, map[string]Wait{"y": Long}, func(p *program) {
		p.press("y")
		p.wantAfter(time.Hour, "")
		p.waits = nil
		p.Send("counted")
		p.wantAfter(0, "y")

		p.waits = map[string]Wait{"y": Long}
		p.press("yq")
		p.wantAfter(maxWait+moment, "y q")
	})
}

func TestKeysWaitForTheWorkOfTheLast(t *testing.T) {
	withProgram(t, nil, func(p *program) {
		p.Start(p.Await(func() tea.Msg {
			time.Sleep(time.Second)
			return "saved"
		}))
		p.press("q")
		p.wantAfter(time.Second-moment, "")
		p.wantAfter(2*moment, "q")
	})
}

func TestAltWithNoUseIsEscapeAndAKey(t *testing.T) {
	withProgram(t, nil, func(p *program) {
		p.Send(tea.KeyPressMsg{Code: 'j', Mod: tea.ModAlt})
		p.Send(tea.KeyPressMsg{Code: 'b', Mod: tea.ModAlt})
		p.wantAfter(0, "esc j alt+b")
	})
}
