package terminal

import (
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/creack/pty"
)

var (
	namedKeys = map[string]rune{
		"enter": uv.KeyEnter, "tab": uv.KeyTab, "space": uv.KeySpace,
		"backspace": uv.KeyBackspace, "delete": uv.KeyDelete,
		"up": uv.KeyUp, "down": uv.KeyDown, "left": uv.KeyLeft, "right": uv.KeyRight,
		"home": uv.KeyHome, "end": uv.KeyEnd, "pgup": uv.KeyPgUp, "pgdown": uv.KeyPgDown,
	}
	modifiers = map[string]uv.KeyMod{"ctrl": uv.ModCtrl, "alt": uv.ModAlt, "shift": uv.ModShift}
)

// Press sends keys, spelt as Bubble Tea spells them: "j", "G", "enter", "ctrl+d", "shift+tab".
// It panics on a name that it does not know.
func (t *Terminal) Press(keys ...string) {
	for _, name := range keys {
		if name == "esc" {
			// A bare escape byte would join the next key as alt.
			t.Type("\x1b[27u")
			continue
		}
		key := parseKey(name)
		t.send(func() { t.emulator.SendKey(key) })
	}
}

func parseKey(name string) uv.KeyPressEvent {
	var key uv.KeyPressEvent
	for {
		prefix, rest, _ := strings.Cut(name, "+")
		if modifiers[prefix] == 0 {
			break
		}
		key.Mod, name = key.Mod|modifiers[prefix], rest
	}
	key.Code = namedKeys[name]
	if key.Code == 0 {
		if utf8.RuneCountInString(name) != 1 {
			panic("terminal: unknown key " + name)
		}
		key.Code, _ = utf8.DecodeRuneInString(name)
	}
	return key
}

// Type sends text as if each character were a key.
func (t *Terminal) Type(text string) { t.send(func() { t.emulator.SendText(text) }) }

// Paste sends text as one paste.
func (t *Terminal) Paste(text string) { t.send(func() { t.emulator.Paste(text) }) }

// Click presses and releases the left button on a cell, counted from 0.
func (t *Terminal) Click(x, y int) {
	t.send(func() {
		t.emulator.SendMouse(uv.MouseClickEvent{X: x, Y: y, Button: uv.MouseLeft})
		t.emulator.SendMouse(uv.MouseReleaseEvent{X: x, Y: y, Button: uv.MouseLeft})
	})
}

// Wheel turns the wheel over a cell: down, or up if notches is negative.
func (t *Terminal) Wheel(x, y, notches int) {
	button := uv.MouseWheelDown
	if notches < 0 {
		button, notches = uv.MouseWheelUp, -notches
	}
	for range notches {
		t.send(func() { t.emulator.SendMouse(uv.MouseWheelEvent{X: x, Y: y, Button: button}) })
	}
}

// Resize changes the window's size and tells the program.
func (t *Terminal) Resize(width, height int) error {
	t.send(func() { t.emulator.Resize(width, height) })
	return pty.Setsize(t.pty, size(width, height))
}

func (t *Terminal) send(input func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	input()
}
