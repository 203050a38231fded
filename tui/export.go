package tui

import (
	"cmp"
	"errors"
	"io/fs"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// withShownPart hands over the content on screen, unless that is not the subject's.
func (m *model) withShownPart(use func(resource.Part) tea.Cmd) tea.Cmd {
	if !m.previewIsCurrent() {
		return notice.Say("There is no content on screen")
	}
	part := m.preview.Part()
	part.URI = cmp.Or(part.URI, m.subject.key.ID)
	return use(part)
}

func (m *model) copyContent() tea.Cmd {
	return m.withShownPart(func(part resource.Part) tea.Cmd {
		if selection := m.preview.Selection(); selection != nil {
			return m.copySelection(selection)
		}
		saveKey := m.options.Keys.Key(keys.Save)
		return m.await(desktop.Copy("the content", func() (string, error) {
			text, isText := content.Decode(part)
			if !isText {
				return "", errors.New("the clipboard takes only text: " + saveKey + " saves these bytes")
			}
			return text, nil
		}))
	})
}

func (m *model) copySelection(lines func() string) tea.Cmd {
	return m.await(desktop.Copy("the selection", func() (string, error) { return lines(), nil }))
}

func (m *model) copyText(what, text string) tea.Cmd {
	return m.await(desktop.Copy(what, func() (string, error) { return text, nil }))
}

func (m *model) copyURI() tea.Cmd {
	id := m.subject.key.ID
	if id == "" {
		return notice.Say("This row has no URI")
	}
	return m.copyText("the URI", id)
}

func (m *model) openPart(part resource.Part) tea.Cmd {
	return m.scratch.Open(m.ctx, m.options.Editor, part)
}

func (m *model) savePart(part resource.Part) tea.Cmd {
	return m.save(desktop.FileName(part), part.Data)
}

func (m *model) save(suggestion, data string) tea.Cmd {
	return m.askLine("Save as", suggestion, func(path string) tea.Cmd { return m.write(path, data, false) })
}

func (m *model) write(path, data string, overwrite bool) tea.Cmd {
	return m.await(feed.Do(m.ctx, func() (string, error) { return desktop.Save(path, data, overwrite) }, func(saved string, err error) tea.Cmd {
		switch {
		case errors.Is(err, fs.ErrExist) && !overwrite:
			return m.confirm(path+" exists. Overwrite it?", func() tea.Cmd { return m.write(path, data, true) })
		case err != nil:
			return notice.Fail(err)
		}
		return notice.Say("Saved %s to %s", content.Size(len(data)), saved)
	}))
}
