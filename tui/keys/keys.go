// Package keys is the one table of key bindings. Dispatch, the footer, help and docs/keys.md all read it.
//
// Panes act on an Action, never on a key, so that users can rebind any of them. Only text inputs have fixed keys.
package keys

// Action is what a key does. Its value is its name in config.toml.
type Action string

// Scope is where a binding applies. A pane's own scope is searched before the shared ones.
type Scope string

// The scopes, named as in help.
const (
	Everywhere Scope = "Everywhere"
	Moving     Scope = "Moving"
	Tree       Scope = "Tree"
	Resource   Scope = "Tree and preview"
	Preview    Scope = "Preview"
	Context    Scope = "Context screen"
	Servers    Scope = "Servers screen"
	Results    Scope = "Search and log screens"
)

// Binding ties keys, spelt as Bubble Tea spells them, to an action.
type Binding struct {
	Scope  Scope
	Action Action
	Keys   []string
	Help   string
}

// The actions that every list and the preview understand.
const (
	Up       Action = "up"
	Down     Action = "down"
	Left     Action = "left"
	Right    Action = "right"
	Top      Action = "top"
	Bottom   Action = "bottom"
	PageUp   Action = "page-up"
	PageDown Action = "page-down"
	HalfUp   Action = "half-page-up"
	HalfDown Action = "half-page-down"
	Open     Action = "open"
)

var movingBindings = []Binding{
	{Moving, Down, []string{"j", "down"}, "down"},
	{Moving, Up, []string{"k", "up"}, "up"},
	{Moving, Left, []string{"h", "left"}, "fold, or scroll left"},
	{Moving, Right, []string{"l", "right"}, "unfold, or scroll right"},
	{Moving, Top, []string{"g", "home"}, "first row"},
	{Moving, Bottom, []string{"G", "end"}, "last row"},
	{Moving, PageDown, []string{"pgdown"}, "page down"},
	{Moving, PageUp, []string{"pgup"}, "page up"},
	{Moving, HalfDown, []string{"ctrl+d"}, "half a page down"},
	{Moving, HalfUp, []string{"ctrl+u"}, "half a page up"},
	{Moving, Open, []string{"enter"}, "open"},
}

// Distance is how many rows a moving action travels in a pane of the given
// height. Top and Bottom travel further than any list is long.
func (a Action) Distance(height int) (rows int, moves bool) {
	page, half := max(height-1, 1), max(height/2, 1)
	rows, moves = map[Action]int{
		Up: -1, Down: 1, PageUp: -page, PageDown: page, HalfUp: -half, HalfDown: half, Top: -1 << 30, Bottom: 1 << 30,
	}[a]
	return rows, moves
}
