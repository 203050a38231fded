package keys

// The browser's own actions.
const (
	Quit         Action = "quit"
	Suspend      Action = "suspend"
	Help         Action = "help"
	Back         Action = "back"
	NextPane     Action = "next-pane"
	ShowContext  Action = "context"
	ShowServers  Action = "servers"
	ShowLog      Action = "log"
	ShowChanges  Action = "changes"
	ShowThemes   Action = "themes"
	SearchAll    Action = "search-all"
	Copy         Action = "copy"
	Save         Action = "save"
	Login        Action = "login"
	Restart      Action = "restart"
	Zoom         Action = "zoom"
	ReadAgain    Action = "read-again"
	ListAgain    Action = "list-again"
	Watch        Action = "watch"
	CopyURI      Action = "copy-uri"
	Edit         Action = "edit"
	Info         Action = "info"
	GoBack       Action = "go-back"
	Filter       Action = "filter"
	NextResult   Action = "next-result"
	LastResult   Action = "previous-result"
	GoToURI      Action = "go-to-uri"
	MarkRow      Action = "mark-row"
	MarkAll      Action = "mark-all"
	GoToApp      Action = "go-to-app"
	FoldTree     Action = "fold-tree"
	UnfoldTree   Action = "unfold-tree"
	Flatten      Action = "flat-list"
	Sort         Action = "sort"
	ShowTokens   Action = "tokens"
	RestoreMarks Action = "restore-marks"
	PreviewDown  Action = "preview-down"
	PreviewUp    Action = "preview-up"
	SaveList     Action = "save-selection"
	AddServer    Action = "add-server"
	RemoveServer Action = "disconnect"
)

var browserBindings = []Binding{
	{Everywhere, Help, []string{"?"}, "help"},
	{Everywhere, Back, []string{"esc"}, "back, or cancel"},
	{Everywhere, NextPane, []string{"tab", "shift+tab"}, "next pane"},
	{Everywhere, ShowContext, []string{"b"}, "the context screen"},
	{Everywhere, SearchAll, []string{"ctrl+f"}, "search all contents"},
	{Everywhere, ShowServers, []string{"s"}, "servers"},
	{Everywhere, ShowLog, []string{"@"}, "log"},
	{Everywhere, ShowThemes, []string{"T"}, "themes"},
	{Everywhere, Copy, []string{"y"}, "copy the content or selection, masked; twice, the original"},
	{Everywhere, Save, []string{"ctrl+s"}, "save to a file"},
	{Everywhere, Login, []string{"L"}, "log in to the server"},
	{Everywhere, Restart, []string{"ctrl+r"}, "restart the server, or reconnect"},
	{Everywhere, Suspend, []string{"ctrl+z"}, "suspend"},
	{Everywhere, Quit, []string{"q"}, "quit (ctrl+c always does)"},

	{Tree, Filter, []string{"/"}, "filter by name, size>, age<, mime:"},
	{Tree, NextResult, []string{"n"}, "next match"},
	{Tree, LastResult, []string{"N"}, "previous match"},
	{Tree, GoToURI, []string{":"}, "go to a path or any URI"},
	{Tree, GoToApp, []string{"a"}, "from a tool to its app's page, and back"},
	{Tree, MarkRow, []string{"space"}, "mark for the context, and move down"},
	{Tree, MarkAll, []string{"ctrl+a"}, "mark all that the filter shows"},
	{Tree, RestoreMarks, []string{"u"}, "bring back the last run's marks"},
	{Tree, ShowTokens, []string{"t"}, "tokens or sizes"},
	{Tree, FoldTree, []string{"-"}, "fold all"},
	{Tree, UnfoldTree, []string{"="}, "unfold all"},
	{Tree, Flatten, []string{"`"}, "tree or flat list"},
	{Tree, Sort, []string{"o"}, "next sort order"},
	{Tree, PreviewDown, []string{"J"}, "scroll the preview down"},
	{Tree, PreviewUp, []string{"K"}, "scroll the preview up"},

	{Resource, Zoom, []string{"z"}, "zoom the preview"},
	{Resource, Info, []string{"i"}, "all metadata"},
	{Resource, ShowChanges, []string{"D"}, "all that a restart changed, or that differs from --against"},
	{Resource, ReadAgain, []string{"r"}, "read again"},
	{Resource, ListAgain, []string{"R"}, "list again"},
	{Resource, Watch, []string{"w"}, "keep watching this one"},
	{Resource, CopyURI, []string{"Y"}, "copy the URI"},
	{Resource, Edit, []string{"e"}, "open a copy in $EDITOR or a viewer"},
	{Resource, GoBack, []string{"backspace", "ctrl+o"}, "back from an opened URI"},

	{Context, SaveList, []string{"S"}, "save the selection, for --from"},

	{Results, Filter, []string{"/"}, "change the search"},
	{Results, MarkRow, []string{"space"}, "mark a hit's resource"},
	{Results, MarkAll, []string{"ctrl+a"}, "mark all resources with hits"},

	{Servers, AddServer, []string{"a"}, "add a URL, folder or command"},
	{Servers, RemoveServer, []string{"x"}, "disconnect"},
	{Servers, PreviewDown, []string{"J"}, "scroll the details down"},
	{Servers, PreviewUp, []string{"K"}, "scroll the details up"},
}
