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
	SortItems    Action = "sort-items"
	FilterItems  Action = "filter-items"
	PinItem      Action = "pin-item"
	ItemForm     Action = "item-form"
	SetSplit     Action = "set-split"
	SetPrompt    Action = "set-prompt"
	ShowMap      Action = "context-map"
	ServeContext Action = "serve-context"
	NumberLines  Action = "context-line-numbers"
)

var contextBindings = []Binding{
	{Context, MoveItemDown, []string{"J", "shift+down"}, "move the item down"},
	{Context, MoveItemUp, []string{"K", "shift+up"}, "move the item up"},
	{Context, RemoveItem, []string{"x", "delete"}, "remove the item"},
	{Context, RemoveAll, []string{"X"}, "remove all that the list shows"},
	{Context, UndoRemoval, []string{"u"}, "undo the last removal"},
	{Context, PinItem, []string{"p"}, "pin the item, so that fitting never drops it"},
	{Context, ItemForm, []string{"r"}, "make HTML readable, or a document raw"},
	{Context, FilterItems, []string{"/"}, "filter the list by name"},
	{Context, SortItems, []string{"o"}, "sort the list: as in the output, by tokens, by name"},
	{Context, NextFormat, []string{"f"}, "next format: xml, markdown, json"},
	{Context, SetBudget, []string{"B"}, "set the budget"},
	{Context, FitBudget, []string{"F"}, "drop items to fit the budget, or not"},
	{Context, SetSplit, []string{"|"}, "split into parts"},
	{Context, SetPrompt, []string{"P"}, "set the prompt"},
	{Context, ShowMap, []string{"M"}, "add a map of the items, or not"},
	{Context, NumberLines, []string{"#"}, "number the lines, or not"},
	{Context, ServeContext, []string{"H"}, "hand the context to an agent: serve it, or stop"},
	{Context, KeepFinding, []string{"m"}, "unmask or mask a secret; take in an item that was left out"},
}
