package contextpane

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// removal is an item that undo can put back.
type removal struct {
	item  bundle.Item
	place int
}

// Do acts on a key.
func (m *Model) Do(action keys.Action) tea.Cmd {
	if m.focus == servingPane {
		if cmd, done := m.serving.Do(action, m.servingArea().Height-2); done {
			return cmd
		}
	}
	switch {
	case action == keys.ServeContext:
		return m.toggleServing()
	case m.usesOutput(action):
		return m.useOutput(action)
	case action == keys.Copy:
		return m.host.Export.CopySelection(m.selectedLines())
	case action == keys.SaveList:
		m.host.Export.Save("selection.txt", m.selection())
		return nil
	case action == keys.NextPane:
		m.nextPane()
		return nil
	case m.focus == outputPane:
		return m.output.Do(action)
	case m.focus == servingPane:
		m.setFocus(itemsPane) // so that the user sees what the key acts on
	}
	return m.doInLists(action)
}

// doInLists acts on a key while the items or the findings have the focus.
func (m *Model) doInLists(action keys.Action) tea.Cmd {
	switch action {
	case keys.NextFormat:
		m.options.Format = m.options.Format.Next()
		return m.setItems(m.items)
	case keys.SetBudget:
		m.askBudget()
		return nil
	case keys.FitBudget:
		m.options.Fit = !m.options.Fit
		if m.options.Fit && m.options.Budget == 0 {
			m.askBudget()
		}
		return m.setItems(m.items)
	case keys.SetSplit:
		m.askSplit()
		return nil
	case keys.SetPrompt:
		m.askPrompt()
		return nil
	case keys.ShowMap:
		m.options.Map = !m.options.Map
		return m.setItems(m.items)
	case keys.NumberLines:
		m.options.LineNumbers = !m.options.LineNumbers
		return m.setItems(m.items)
	case keys.FilterItems:
		m.askFilter()
		return nil
	case keys.SortItems:
		m.order, m.itemList.Cursor = (m.order+1)%listOrder(len(orderNames)), 0
		m.listItems()
		return m.move(itemsPane, 0)
	case keys.UndoRemoval:
		return m.undo()
	}
	if len(m.rows) == 0 {
		return nil
	}
	switch action {
	case keys.Open:
		m.setFocus(outputPane)
	case keys.MoveItemDown:
		return m.moveItem(1)
	case keys.MoveItemUp:
		return m.moveItem(-1)
	case keys.RemoveItem, keys.PinItem, keys.ItemForm:
		return m.doToItem(action)
	case keys.RemoveAll:
		removed := notice.Say("Removed %s", content.Count(len(m.rows), "item"))
		return tea.Batch(removed, m.removeAt(m.rows...))
	case keys.KeepFinding:
		return m.overrule()
	}
	if rows, moves := action.Distance(m.layout()[m.focus].height - 2); moves {
		return m.move(m.focus, rows)
	}
	return nil
}

// doToItem acts on the item under the cursor, or on that of the current finding.
func (m *Model) doToItem(action keys.Action) tea.Cmd {
	place := m.rows[m.itemList.Cursor]
	if found, ok := m.currentFinding(); ok && m.focus == findingsPane {
		place = m.placeOf(found.document.ID())
		if place < 0 {
			return notice.Say("That is not an item of the context")
		}
		m.pointAt(found.document.ID())
	}
	switch action {
	case keys.PinItem:
		return m.togglePin(place)
	case keys.ItemForm:
		return m.toggleForm(place)
	}
	return m.removeAt(place)
}

// move moves the cursor of a list, and brings what it is on into the output pane.
func (m *Model) move(list pane, rows int) tea.Cmd {
	if len(m.rows) == 0 {
		return nil
	}
	m.markSeen()
	if list == findingsPane {
		m.findings.Move(rows, len(m.built.findings))
		m.pointAtFinding()
	} else {
		m.itemList.Move(rows, len(m.rows))
	}
	return m.showOutput(m.currentLine())
}

// markSeen clears the changed flag of the item that the cursor is leaving.
func (m *Model) markSeen() {
	key := m.currentID().Whole()
	if changes := m.built.Changes[key]; changes > 0 {
		m.seen[key] = changes
	}
}

func (m *Model) currentFinding() (finding, bool) {
	if len(m.built.findings) == 0 {
		return finding{}, false
	}
	return m.built.findings[m.findings.Cursor], true
}

// pointAtFinding puts the item cursor on the item of the current finding.
func (m *Model) pointAtFinding() {
	if found, ok := m.currentFinding(); ok {
		m.pointAt(found.document.ID())
	}
}

func (m *Model) placeOf(key bundle.ItemID) int {
	return slices.IndexFunc(m.items, func(item bundle.Item) bool { return item.ID() == key })
}

// currentLine is the line of the output that the cursor stands for, or 0.
func (m *Model) currentLine() int {
	if found, ok := m.currentFinding(); ok && m.focus == findingsPane {
		if start := m.built.lines[found.document.ID()]; start > 0 {
			return start + found.Row
		}
	}
	if m.currentID() == m.items[0].ID() {
		return 1
	}
	return m.built.lines[m.currentID()]
}

func (m *Model) moveItem(by int) tea.Cmd {
	if m.order != outputOrder || m.filter != "" {
		return notice.Say("Items move only while the list is neither sorted nor filtered")
	}
	from, to := m.itemList.Cursor, m.itemList.Cursor+by
	if to < 0 || to >= len(m.items) {
		return nil
	}
	items := slices.Clone(m.items)
	items[from], items[to], m.itemList.Cursor = items[to], items[from], to
	return m.setItems(items)
}

// removeAt takes out the items at these places.
func (m *Model) removeAt(places ...int) tea.Cmd {
	m.removed = nil
	gone := make(map[bundle.ItemID]bool, len(places))
	for _, place := range slices.Sorted(slices.Values(places)) {
		m.removed = append(m.removed, removal{m.items[place], place})
		gone[m.items[place].ID()] = true
	}
	return m.setItems(m.without(func(item bundle.Item) bool { return gone[item.ID()] }))
}

// replaceItem puts a changed copy of an item in its place.
func (m *Model) replaceItem(place int, item bundle.Item) tea.Cmd {
	items := slices.Clone(m.items)
	items[place] = item
	return m.setItems(items)
}

// togglePin also takes the item in, if it was left out.
func (m *Model) togglePin(place int) tea.Cmd {
	item := m.items[place]
	item.Pinned = !item.Pinned
	if document := m.built.Documents[item.ID()]; document != nil && document.LeftOut() {
		item.InBulk = false
	}
	return m.replaceItem(place, item)
}

// toggleForm goes between an item's usual form and its other one: raw if it was converted, and otherwise readable.
func (m *Model) toggleForm(place int) tea.Cmd {
	item := m.items[place]
	document := m.built.Documents[item.ID()]
	said := "HTML in this item is readable text"
	switch {
	case item.Form != bundle.AsText:
		item.Form, said = bundle.AsText, "This item is in its usual form"
	case document != nil && document.Has(bundle.Converted):
		item.Form, said = bundle.Raw, "This item is raw"
	default:
		item.Form = bundle.Readable
	}
	return tea.Batch(m.replaceItem(place, item), notice.Say("%s", said))
}

func (m *Model) undo() tea.Cmd {
	if len(m.removed) == 0 {
		return notice.Say("Nothing to undo")
	}
	present := make(map[bundle.ItemID]bool, len(m.items))
	for _, item := range m.items {
		present[item.ID()] = true
	}
	var back []removal
	for _, r := range m.removed {
		if !present[r.item.ID()] {
			back = append(back, r)
		}
	}
	if len(m.items)+len(back) > MaxItems {
		return notice.Fail(errors.New("there is no room left to undo that"))
	}
	var items []bundle.Item
	rest := m.items
	for _, r := range back {
		before := min(r.place-len(items), len(rest))
		items, rest = append(append(items, rest[:before]...), r.item), rest[before:]
	}
	first := m.removed[0].item.ID()
	m.removed = nil
	cmd := m.setItems(append(items, rest...))
	m.pointAt(first)
	return cmd
}

// overrule reverses what was done about the current finding. From the items, it goes to the
// item's findings first, so that a secret is never unmasked unseen.
func (m *Model) overrule() tea.Cmd {
	if m.focus != findingsPane {
		key := m.currentID()
		ofItem := func(f finding) bool { return f.reversible() && f.document.ID() == key }
		at := slices.IndexFunc(m.built.findings, ofItem)
		if at < 0 {
			at = slices.IndexFunc(m.built.findings, finding.reversible)
		}
		if at < 0 {
			return notice.Say("Nothing is masked or left out")
		}
		m.findings.Cursor = at
		m.setFocus(findingsPane)
		return m.move(findingsPane, 0)
	}

	found, _ := m.currentFinding()
	switch found.Kind {
	case bundle.Secret:
		isFound := func(id bundle.SecretID) bool { return id == found.ID }
		except := slices.DeleteFunc(slices.Clone(m.options.Except), isFound)
		if len(except) == len(m.options.Except) {
			except = append(except, found.ID)
		}
		m.options.Except = except
		return m.setItems(m.items)
	case bundle.LeftOut:
		item := found.document.Item
		item.InBulk = false
		return m.Add(item)
	}
	return notice.Say("Only a secret can be unmasked, and only an item that was left out taken in")
}

// Wait holds back an action that needs findings or output which are still on their way.
func (m *Model) Wait(action keys.Action) keyqueue.Wait {
	switch {
	case m.focus == servingPane && action == keys.Copy:
		return keyqueue.NoWait
	case m.counting() && m.usesOutput(action):
		return keyqueue.Long
	case m.focus == outputPane && action != keys.Back && action != keys.Quit:
		return keyqueue.ShortIf(m.counting() || m.output.KeyMustWait())
	}
	return keyqueue.ShortIf((action == keys.KeepFinding || action == keys.ItemForm) && m.counting())
}

func (m *Model) setFocus(focus pane) {
	m.focus = focus
	m.output.SetFocused(focus == outputPane)
}

// nextPane goes from the items to the output, to the findings and the serving if there are any, and round.
func (m *Model) nextPane() {
	switch {
	case m.focus == itemsPane && len(m.items) > 0:
		m.setFocus(outputPane)
	case m.focus == outputPane && len(m.built.findings) > 0:
		m.setFocus(findingsPane)
	case m.focus != servingPane && m.serving.On():
		m.setFocus(servingPane)
	default:
		m.setFocus(itemsPane)
	}
}

// Back steps back within the screen. It reports false when it is time to leave it.
func (m *Model) Back() bool {
	switch {
	case m.question != nil:
		m.question = nil
	case m.focus == outputPane && m.output.Back():
	case m.focus != itemsPane:
		m.setFocus(itemsPane)
	case m.filter != "":
		m.setFilter("")
	default:
		return false
	}
	return true
}

// Scroll turns the wheel over column x.
func (m *Model) Scroll(x, rows int) tea.Cmd {
	output := m.layout()[outputPane]
	switch {
	case m.focus == servingPane:
		m.serving.Scroll(rows)
		return nil
	case output.height > 0 && x >= output.x:
		return m.output.Scroll(rows)
	case m.focus == findingsPane:
		return m.move(findingsPane, rows)
	}
	return m.move(itemsPane, rows)
}

// Click focuses the pane at a cell of the screen, and the row there.
func (m *Model) Click(x, y int) tea.Cmd {
	for i, box := range m.layout() {
		if x < box.x || x >= box.x+box.width || y < box.y || y >= box.y+box.height {
			continue
		}
		if pane(i) == servingPane {
			clicked := m.serving.Click(m.servingArea(), x, y-box.y)
			m.setFocus(servingPane)
			return clicked
		} else if len(m.items) == 0 {
			return nil
		}
		m.setFocus(pane(i))
		row := y - box.y - 1
		switch {
		case row < 0 || row >= box.height-2:
			return nil
		case m.focus == outputPane:
			return m.output.Click(x-box.x-1, row)
		case m.focus == findingsPane:
			m.findings.Click(row, len(m.built.findings))
		default:
			m.itemList.Click(row, len(m.rows))
		}
		return m.move(m.focus, 0)
	}
	return nil
}
