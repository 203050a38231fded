package tui

import (
	"slices"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// hintLine shows as many hints as fit, and always the last.
func (m *model) hintLine(width int) paint.Line {
	draw := func(hint keys.Hint) paint.Line {
		if hint.Key == "" {
			hint.Key = m.options.Keys.Key(hint.Action)
		}
		if hint.Key == "" {
			return nil
		}
		return paint.Text(" "+hint.Key, m.theme.Accent).Add(" "+hint.Label+" ", m.theme.Muted)
	}
	hints := m.hints()
	if len(hints) == 0 {
		return nil
	}
	var line paint.Line
	last := draw(hints[len(hints)-1])
	for _, hint := range hints[:len(hints)-1] {
		if drawn := draw(hint); line.Width()+drawn.Width()+last.Width() <= width {
			line = append(line, drawn...)
		}
	}
	return append(line, last...)
}

func hint(action keys.Action, label string) keys.Hint { return keys.Hint{Action: action, Label: label} }

// verbs say what enter does on a row with a form.
var verbs = map[catalog.Kind]string{catalog.Template: "fill in", catalog.Tool: "call", catalog.Prompt: "get"}

func (m *model) hints() []keys.Hint {
	switch {
	case len(m.forms) > 0:
		return m.forms[0].Hints()
	case m.screen != nil:
		return m.screen.Hints()
	case m.preview.Typing():
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	case m.tree.Typing():
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "↑↓", Label: "move"}, {Key: "size>10k age<2h mime:json", Label: "also work"}, {Key: "esc", Label: "cancel"}}
	case m.previewFocused:
		return m.offered(
			hint(keys.Back, "back"), hint(keys.NextPart, "next part"), hint(keys.FindNext, "next match"), hint(keys.FindText, "search"),
			hint(keys.NextView, "view"), hint(keys.ShowDiff, "diff"), hint(keys.SelectLines, "select"), hint(keys.Copy, "copy"),
			hint(keys.MarkLines, "mark"), hint(keys.FoldJSON, "fold"), hint(keys.CopyPath, "path"), hint(keys.Zoom, "zoom"), hint(keys.Help, "help"))
	case m.snapshot.Items == 0:
		return []keys.Hint{hint(keys.ListAgain, "list again"), hint(keys.ShowServers, "servers"), hint(keys.ShowLog, "log"), hint(keys.Quit, "quit"), hint(keys.Help, "help")}
	}
	return m.treeHints()
}

func (m *model) treeHints() (first []keys.Hint) {
	c := m.callOf(m.subject.key)
	running := c != nil && c.job.Running()
	if verb := verbs[m.subject.key.Kind]; verb != "" && !running {
		first = append(first, hint(keys.Open, verb))
	}
	switch {
	case running:
		first = append(first, hint(keys.Back, "cancel"))
	case c != nil && c.result != nil:
		first = append(first, hint(keys.NextPane, "to the result"), hint(keys.Back, "dismiss"))
	case c != nil:
		first = append(first, hint(keys.Back, "dismiss"))
	case m.preview.ShowsPast():
		first = append(first, hint(keys.Back, "newest"), hint(keys.OlderVersion, "older"), hint(keys.NewerVersion, "newer"))
	case m.tree.Filtered():
		first = append(first, hint(keys.Back, "clear"), hint(keys.MarkAll, "mark all"))
	}
	if m.fitted.preview.Empty() && m.subject.key.Kind == catalog.Resource {
		first = append(first, hint(keys.Open, "preview"))
	}
	context := hint(keys.ShowContext, "context")
	if m.options.Picking {
		context.Label = "review and print"
	}
	return m.offered(append(first,
		hint(keys.NextPart, "next part"), hint(keys.Filter, "filter"), hint(keys.MarkRow, "mark"), context, hint(keys.ShowDiff, "diff"),
		hint(keys.Copy, "copy"), hint(keys.SearchAll, "search"), hint(keys.ShowServers, "servers"), hint(keys.Quit, "quit"), hint(keys.Help, "help"))...)
}

// offered leaves out the preview's actions that would do nothing now.
func (m *model) offered(hints ...keys.Hint) []keys.Hint {
	return slices.DeleteFunc(hints, func(hint keys.Hint) bool { return !m.preview.Offers(hint.Action) })
}
