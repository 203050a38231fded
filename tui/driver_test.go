package tui

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/tui/keys"
)

// driver runs the model as Bubble Tea would, but lets a test see every frame
// and decide when background results arrive.
type driver struct {
	t       testing.TB
	ctx     context.Context
	m       *model
	results chan tea.Msg
}

func drive(t testing.TB, servers ...*mcptest.Server) *driver {
	options := Options{
		Questions: make(Questions), Log: wirelog.New(nil), Keys: keys.Defaults(),
		Config: func() *config.Config { return &config.Config{} },
	}
	for i, server := range servers {
		target := server.Target()
		target.Name = string(rune('a' + i))
		conn := client.Connect(target, client.Options{Log: options.Log, Input: options.Questions.Ask})
		t.Cleanup(func() { _ = conn.Close() })
		options.Conns = append(options.Conns, conn)
	}
	d := &driver{t: t, ctx: t.Context(), m: newModel(t.Context(), options), results: make(chan tea.Msg)}
	t.Cleanup(d.m.close)
	d.start(d.m.Init())
	d.send(tea.WindowSizeMsg{Width: 120, Height: 36})
	return d
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd != nil {
		go d.run(cmd)
	}
}

// run returns once all of a command's messages have been taken.
func (d *driver) run(cmd tea.Cmd) {
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		var all sync.WaitGroup
		for _, cmd := range msg {
			if cmd != nil {
				all.Go(func() { d.run(cmd) })
			}
		}
		all.Wait()
	default:
		// The type of tea.Sequence's message is not exported.
		if value := reflect.ValueOf(msg); value.CanConvert(reflect.TypeFor[[]tea.Cmd]()) {
			for _, cmd := range value.Convert(reflect.TypeFor[[]tea.Cmd]()).Interface().([]tea.Cmd) {
				d.run(cmd)
			}
			return
		}
		select {
		case d.results <- msg:
		case <-d.ctx.Done():
		}
	}
}

func (d *driver) send(msg tea.Msg) string {
	_, cmd := d.m.Update(msg)
	d.start(cmd)
	return d.m.View().Content
}

func keyNamed(name string) tea.KeyPressMsg {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace}
	if code, ok := named[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *driver) press(names ...string) *driver {
	for _, name := range names {
		d.send(keyNamed(name))
	}
	return d
}

func (d *driver) screen() string { return ansi.Strip(d.m.View().Content) }

func (d *driver) until(what string, holds func() bool) {
	d.t.Helper()
	for deadline := time.After(time.Minute); !holds(); {
		select {
		case msg := <-d.results:
			d.send(msg)
		case <-deadline:
			d.t.Fatalf("time ran out waiting for %s:\n%s", what, d.screen())
		}
	}
}

func (d *driver) wait(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		d.until(text, func() bool { return strings.Contains(d.screen(), text) })
	}
	return d
}
