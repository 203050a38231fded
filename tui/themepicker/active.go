package themepicker

import (
	"github.com/charmbracelet/colorprofile"

	"github.com/mcpview/mcpview/themes"
)

// Active is the theme in use. Until the user chooses one, it follows the terminal's background.
type Active struct {
	// Theme is what all panes draw with. A change overwrites it in place.
	Theme *themes.Theme
	// original is Theme before it was fitted to the terminal's colours.
	original *themes.Theme
	colours  colorprofile.Profile
	chosen   bool
}

// NewActive starts with the user's choice, which may be nil.
func NewActive(chosen *themes.Theme) *Active {
	a := &Active{Theme: &themes.Theme{}, chosen: chosen != nil}
	if chosen == nil {
		chosen = themes.Default(true)
	}
	a.set(chosen)
	return a
}

// SetBackground takes the terminal's answer about its background.
func (a *Active) SetBackground(dark bool) {
	if !a.chosen && dark != a.Theme.Dark {
		a.set(themes.Default(dark))
	}
}

// SetColours takes the colours that the terminal can show.
func (a *Active) SetColours(colours colorprofile.Profile) {
	a.colours = colours
	a.set(a.original)
}

func (a *Active) set(theme *themes.Theme) {
	a.original, *a.Theme = theme, *theme
	if a.colours == colorprofile.ANSI256 {
		a.Theme.ReduceTo256()
	}
}
