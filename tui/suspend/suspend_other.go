//go:build !unix

package suspend

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/notice"
)

// Suspender does nothing on a system without job control.
type Suspender struct{}

func (*Suspender) Listen(*tea.Program, func() bool) (stop func()) { return func() {} }

func (*Suspender) Suspend() tea.Cmd { return notice.Say("This system cannot suspend a program") }
