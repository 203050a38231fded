package keys

// The context screen's actions.
const (
	MoveItemDown Action = "move-item-down"
	MoveItemUp   Action = "move-item-up"
	RemoveItem   Action = "remove-item"
	RemoveAll    Action = "remove-all-items"
	UndoRemoval  Action = "undo-removal"
	NextFormat   Action = "next-format"
	SetBudget    Action = "set-budget"
	FitBudget    Action = "fit-budget"
	KeepFinding  Action = "keep"
)

var contextBindings = []Binding{
	{Context, MoveItemDown, []string{"J", "shift+down"}, "move the item down"},
	{Context, MoveItemUp, []string{"K", "shift+up"}, "move the item up"},
	{Context, RemoveItem, []string{"x", "delete"}, "remove the item"},
	{Context, RemoveAll, []string{"X"}, "remove all items"},
	{Context, UndoRemoval, []string{"u"}, "undo the last removal"},
	{Context, NextFormat, []string{"f"}, "next format: xml, markdown, json"},
	{Context, SetBudget, []string{"B"}, "set the budget"},
	{Context, FitBudget, []string{"F"}, "drop items to fit the budget, or not"},
	{Context, KeepFinding, []string{"m"}, "unmask or mask a secret; take in an item that was left out"},
}
