package subject

import "github.com/mcpview/mcpview/client/catalog"

// State says whether the row has content in the preview, and if not, why.
type State int

// The states.
const (
	// noRow: the tree is empty, or the filter matches nothing.
	noRow State = iota
	// noContent: the row is a server, a branch or a folder of URIs.
	noContent
	// directory: the row is a resource that the server lists on request.
	directory
	// notRead: reads are manual, and the user has not asked for this one.
	notRead
	// loading: content is on its way. The last row's may still be up.
	loading
	// Slow: content is on its way, and the last row's has been taken down.
	Slow
	readFailed
	// Calling: the tool or prompt has been sent, and has not answered.
	Calling
	// CallFailed: it gave no result.
	CallFailed
	// Shown: the preview holds this row's content: a resource, a definition or a result.
	Shown
)

// ContentIsComing reports whether the row will have content without another key.
func (s State) ContentIsComing() bool { return s == loading || s == Slow || s == Calling }

// State is the state of the row under the cursor.
func (m *Model) State() State {
	row := m.row
	w, c := m.watches[row.Key], m.callOf(row.Key)
	unread := row.Key.Kind == catalog.Resource && w == nil
	switch {
	case row.Server == nil:
		return noRow
	case row.Item == nil:
		return noContent
	case c != nil && c.job.Running():
		return Calling
	case c != nil && c.err != nil:
		return CallFailed
	case w != nil && w.failed():
		return readFailed
	case unread && row.Item.IsDirectory():
		return directory
	case unread && m.options.Manual:
		return notRead
	case m.pane.slow:
		return Slow
	case unread || m.pane.key != row.Key || m.pane.outdated.Running():
		return loading
	}
	return Shown
}
