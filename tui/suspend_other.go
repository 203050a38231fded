//go:build !unix

package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/notice"
)

// suspender does nothing on a system without job control.
type suspender struct{}

func (*suspender) listen(*tea.Program, func() bool) (stop func()) { return func() {} }

func (*suspender) suspend() tea.Cmd { return notice.Say("This system cannot suspend a program") }
