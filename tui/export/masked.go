package export

import (
	"cmp"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// maskedCopy is a copy from which secrets were masked. The same key, straight after, copies its original.
type maskedCopy struct {
	what, original string
	secrets        int
	at             time.Time
	// inputsSince counts the keys and clicks that have followed.
	inputsSince int
}

// UserActed is called before each key or click is acted on.
func (e *Exporter) UserActed() {
	e.lastMasked.inputsSince++
	if e.lastMasked.inputsSince > 1 {
		e.lastMasked = maskedCopy{}
	}
}

// CopyPart copies a part, masked, if it is text.
func (e *Exporter) CopyPart(part resource.Part) tea.Cmd {
	saveKey := e.bindings.Key(keys.Save)
	return e.copyMasked(keys.Copy, "the content", part, func() (string, error) {
		text, isText := content.Decode(part)
		if !isText {
			return "", errors.New("the clipboard takes only text: " + saveKey + " saves these bytes")
		}
		return text, nil
	})
}

// CopyLines copies selected lines of a part, masked. It collects them in the background.
func (e *Exporter) CopyLines(part resource.Part, lines func() string) tea.Cmd {
	return e.copyMasked(keys.Copy, "the selection", part, func() (string, error) { return lines(), nil })
}

// CopyURI copies a URI, masked.
func (e *Exporter) CopyURI(uri string) tea.Cmd {
	return e.copyMasked(keys.CopyURI, "the URI", resource.Part{Data: uri}, func() (string, error) { return uri, nil })
}

func (e *Exporter) copyMasked(
	action keys.Action, what string, from resource.Part, take func() (string, error),
) tea.Cmd {
	// The offer lasts as long as the notice that makes it, so that a later key leaks nothing.
	if last := e.lastMasked; last.what == what && time.Since(last.at) < footer.NoticeTime {
		said := "Copied the original, with " + content.Count(last.secrets, "secret") + " not masked"
		return e.queue.Await(desktop.CopySaying(said, last.original))
	}
	var masked string
	var kinds []string
	mask := func() (string, error) {
		text, err := take()
		if err == nil {
			masked, kinds = bundle.MaskCopy(e.ctx, from, text)
		}
		return text, cmp.Or(err, e.ctx.Err())
	}
	return e.queue.Await(feed.Do(e.ctx, mask, func(original string, err error) tea.Cmd {
		switch {
		case err != nil:
			return notice.Fail(err)
		case len(kinds) == 0:
			return e.CopyText(what, original)
		}
		e.lastMasked = maskedCopy{what: what, original: original, secrets: len(kinds), at: time.Now()}
		said := "Copied; masked " + describeKinds(kinds) + ". " + e.bindings.Key(action) + " again copies the original"
		return e.queue.Await(desktop.CopySaying(said, masked))
	}))
}

// describeKinds names the commonest kind of secret, and the rest in a few words, to fit a narrow footer.
func describeKinds(kinds []string) string {
	counts, commonest := map[string]int{}, kinds[0]
	for _, kind := range kinds {
		counts[kind]++
		if counts[kind] > counts[commonest] {
			commonest = kind
		}
	}
	text, other := content.Count(counts[commonest], commonest), "other secret"
	switch len(counts) {
	case 1:
		return text
	case 2:
		other = kinds[slices.IndexFunc(kinds, func(kind string) bool { return kind != commonest })]
	}
	return text + ", " + content.Count(len(kinds)-counts[commonest], other)
}
