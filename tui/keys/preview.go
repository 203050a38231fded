package keys

// The actions of the preview.
const (
	NextView      Action = "next-view"
	ToggleWrap    Action = "wrap"
	FollowEnd     Action = "follow"
	ShowDiff      Action = "diff"
	OlderVersion  Action = "older-version"
	NewerVersion  Action = "newer-version"
	PreviousPart  Action = "previous-part"
	NextPart      Action = "next-part"
	FindText      Action = "find"
	FindNext      Action = "find-next"
	FindPrevious  Action = "find-previous"
	FilterLines   Action = "filter-lines"
	NextDelimiter Action = "next-delimiter"
	GoToLine      Action = "go-to-line"
	SelectLines   Action = "select-lines"
	MarkLines     Action = "mark-lines"
	CopyPath      Action = "copy-path"
	NextLink      Action = "next-link"
	FoldJSON      Action = "fold-json"
	UnfoldJSON    Action = "unfold-json"
)

// The actions on requests, which the browser carries out itself.
const (
	CallAgain   Action = "call-again"
	CopyCommand Action = "copy-command"
)

var previewBindings = []Binding{
	{Resource, NextView, []string{"v"}, "next view: rendered, source, hex, wire"},
	{Resource, ToggleWrap, []string{"W"}, "wrap long lines"},
	{Resource, FollowEnd, []string{"f"}, "follow the end"},
	{Resource, ShowDiff, []string{"d"}, "diff against the version before"},
	{Resource, OlderVersion, []string{"["}, "older version"},
	{Resource, NewerVersion, []string{"]"}, "newer version"},
	{Resource, PreviousPart, []string{"<"}, "previous part"},
	{Resource, NextPart, []string{">"}, "next part"},
	{Resource, CallAgain, []string{"."}, "run the last call again, and diff the results"},
	{Resource, CopyCommand, []string{"c"}, "copy the request as an mcpview command"},
	{Preview, FindText, []string{"/"}, "search"},
	{Preview, FindNext, []string{"n"}, "next match"},
	{Preview, FindPrevious, []string{"N"}, "previous match"},
	{Preview, FilterLines, []string{"&"}, "show only the lines that match"},
	{Preview, NextDelimiter, []string{","}, "next delimiter of a table"},
	{Preview, GoToLine, []string{":"}, "go to a line"},
	{Preview, SelectLines, []string{"V"}, "select lines"},
	{Preview, MarkLines, []string{"space"}, "mark the selected lines, or all"},
	{Preview, CopyPath, []string{"p"}, "copy the JSON path"},
	{Preview, NextLink, []string{"u"}, "next URI on the screen"},
	{Preview, FoldJSON, []string{"-"}, "fold all JSON"},
	{Preview, UnfoldJSON, []string{"="}, "unfold all JSON"},
}

// OfPreview reports whether the preview pane carries out the action.
func (a Action) OfPreview() bool {
	if a == CallAgain || a == CopyCommand {
		return false
	}
	return Map(previewBindings).Has(Resource, a) || Map(previewBindings).Has(Preview, a)
}
