package tui

import (
	"slices"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/subject"
)

func hint(action keys.Action, label string) keys.Hint { return keys.Hint{Action: action, Label: label} }

// formVerbs say what enter does on a row with a form.
var formVerbs = map[catalog.Kind]string{catalog.Template: "fill in", catalog.Tool: "call", catalog.Prompt: "get"}

// hints are the keys for the footer, the most useful first. The last always shows.
func (m *model) hints() []keys.Hint {
	switch {
	case m.dialogs.Form() != nil:
		return m.dialogs.Form().Hints()
	case m.screen != nil:
		return m.screen.Hints()
	case m.preview.Typing():
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	case m.tree.Typing():
		return []keys.Hint{
			{Key: "enter", Label: "keep"}, {Key: "↑↓", Label: "move"},
			{Key: "*.md size>10k age<2h mime:json", Label: "also work"}, {Key: "esc", Label: "cancel"},
		}
	case m.layout.previewFocused:
		return m.offered(
			hint(keys.Back, "back"), hint(keys.NextPart, "next part"), hint(keys.FindNext, "next match"),
			hint(keys.FindText, "search"), hint(keys.NextView, "view"), hint(keys.ShowDiff, "diff"),
			hint(keys.SelectLines, "select"), hint(keys.Copy, "copy"), hint(keys.MarkLines, "mark"),
			hint(keys.NextDelimiter, "delimiter"), hint(keys.FilterLines, "only matching"),
			hint(keys.FoldJSON, "fold"), hint(keys.CopyPath, "path"), hint(keys.Zoom, "zoom"), hint(keys.Help, "help"))
	case m.servers.Snapshot.Items == 0:
		return []keys.Hint{
			hint(keys.ListAgain, "list again"), hint(keys.ShowServers, "servers"), hint(keys.ShowLog, "log"),
			hint(keys.Quit, "quit"), hint(keys.Help, "help"),
		}
	}
	context := hint(keys.ShowContext, "context")
	if m.options.Picking {
		context.Label = "review and print"
	}
	tokens := hint(keys.ShowTokens, "tokens")
	if m.counting.On() {
		tokens.Label = "sizes"
	}
	return m.offered(append(m.rowHints(),
		hint(keys.NextPart, "next part"), hint(keys.ShowDiff, "diff"), hint(keys.Filter, "filter"),
		hint(keys.MarkRow, "mark"), context, tokens, hint(keys.Copy, "copy"), hint(keys.SearchAll, "search"),
		hint(keys.ShowServers, "servers"), hint(keys.Quit, "quit"), hint(keys.Help, "help"))...)
}

// rowHints say what enter and esc do on the row under the cursor, and offer the last run's marks.
func (m *model) rowHints() (hints []keys.Hint) {
	kind, state := m.subject.Row().Key.Kind, m.subject.State()
	if verb, hasForm := formVerbs[kind]; hasForm && state != subject.Calling && !m.subject.Row().IsRemoved() {
		hints = append(hints, hint(keys.Open, verb))
	}
	hints = append(hints, m.callHints()...)
	if _, isLinked := m.subject.Row().AppLink(); isLinked && kind == catalog.Tool {
		hints = append(hints, hint(keys.GoToApp, "its page"))
	} else if isLinked {
		hints = append(hints, hint(keys.GoToApp, "its tool"))
	}
	switch {
	case state == subject.Calling:
		hints = append(hints, hint(keys.Back, "cancel"))
	case state == subject.CallFailed:
		hints = append(hints, hint(keys.Back, "dismiss"))
	case m.subject.HasCall():
		hints = append(hints, hint(keys.NextPane, "to the result"), hint(keys.Back, "dismiss"))
	case m.preview.ShowsComparison():
		hints = append(hints, hint(keys.Back, "content"))
	case m.preview.ShowsPast():
		hints = append(hints,
			hint(keys.Back, "newest"), hint(keys.OlderVersion, "older"), hint(keys.NewerVersion, "newer"))
	case m.tree.Filtered():
		hints = append(hints, hint(keys.Back, "clear"), hint(keys.MarkAll, "mark all"))
	}
	if m.changes.Has(m.subject.Server()) {
		hints = append(hints, m.changes.Hint())
	}
	if count := m.lastRun.Offered(); count > 0 && !m.context.HasItems() {
		hints = append(hints, hint(keys.RestoreMarks, "restore "+content.Count(count, "mark")))
	}
	if m.layout.preview.Empty() && kind == catalog.Resource {
		hints = append(hints, hint(keys.Open, "preview"))
	}
	return hints
}

// offered leaves out the preview's actions that would do nothing now.
func (m *model) offered(hints ...keys.Hint) []keys.Hint {
	return slices.DeleteFunc(hints, func(hint keys.Hint) bool {
		return !m.preview.Offers(hint.Action) && (hint.Action != keys.ShowDiff || !m.changes.RowDiffers())
	})
}
