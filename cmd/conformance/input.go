package main

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/form"
)

// acceptDefaults submits the real form as it opens. It declines if something must be typed.
func acceptDefaults(_ context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	question := form.ForInput(themes.Default(true), request)
	question.Update(tea.KeyPressMsg{Code: 's', Mod: tea.ModCtrl})
	question.Update(tea.KeyPressMsg{Code: 'x', Mod: tea.ModCtrl})
	outcome, _ := question.Outcome()
	return outcome.Input, nil
}
