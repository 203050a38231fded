package bundle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// concurrentReads is how many resources are read at once.
const concurrentReads = 16

// LastLine is the To of a range that goes on to the end, which is spelt as in "10-".
const LastLine = 1<<30 - 1

// Item is something chosen for a context or a search.
type Item struct {
	Conn     resource.Server
	Resource resource.Resource
	// Name is the short name that the output has, such as src/app.py. Without one, the URI stands there.
	Name string
	// IsByPath is set if a path opened the item's server, as for a pipe or a database. Its Name then says it all.
	IsByPath bool
	// From and To are the first and last line, counted from 1 through all text parts. Zeros are the whole.
	From, To int
	// InBulk is set when the user did not name the item, but chose a folder, filter or glob that has it.
	InBulk bool
	// Pinned keeps Fit from dropping the item. What was named singly starts out pinned.
	Pinned bool
	// Form says whether a document is read as text.
	Form Form
	// Fixed is content that is not to be read again, such as a tool definition, result or prompt.
	Fixed *resource.Reading
	// isShownText is set if Fixed is text from a context, which has any line numbers already.
	isShownText bool
}

// Form is the way in which an item's content becomes text.
type Form uint8

// The forms.
const (
	// AsText converts documents such as PDF, and leaves HTML as source.
	AsText Form = iota
	// Raw converts nothing.
	Raw
	// Readable converts HTML too.
	Readable
)

// ItemID is what makes two items the same one.
type ItemID struct {
	Conn     resource.Server
	URI      string
	From, To int
}

// ID identifies the item.
func (i Item) ID() ItemID { return ItemID{i.Conn, i.Resource.URI, i.From, i.To} }

// Whole is the ID of the resource that a range is from.
func (k ItemID) Whole() ItemID { return ItemID{Conn: k.Conn, URI: k.URI} }

// Server is the name of the item's server.
func (i Item) Server() string {
	if i.Conn == nil {
		return ""
	}
	return i.Conn.Name()
}

// ShortName is the item's Name, or else its URI. It may hold a secret.
func (i Item) ShortName() string { return cmp.Or(i.Name, i.Resource.URI) }

// Label names the item in reports: its short name, less any secret in it, and its lines.
func (i Item) Label() string {
	label := secrets.Masked(i.ShortName())
	if i.From > 0 {
		label += " (lines " + i.Range() + ")"
	}
	return label
}

// At names a line of the item as NAME:LINE, and line 0 as the item.
func (i Item) At(line int) string {
	if line == 0 {
		return i.Label()
	}
	return fmt.Sprintf("%s:%d", secrets.Masked(i.ShortName()), line)
}

// Range spells the lines as "10-20", and the whole as "".
func (i Item) Range() string {
	if i.From == 0 {
		return ""
	}
	if i.To == LastLine {
		return fmt.Sprintf("%d-", i.From)
	}
	return fmt.Sprintf("%d-%d", i.From, i.To)
}

// LeftOut reports whether the item stays out of a context: the user did not name it, and it is not
// for the assistant.
func (i Item) LeftOut() bool { return i.InBulk && !i.Resource.Audience.Includes(resource.ForAssistant) }

func (i Item) borrow(ctx context.Context) (read resource.Borrowed, err error) {
	switch reader, readsContent := i.Conn.(resource.ContentReader); {
	case i.Fixed != nil:
		read.Reading = i.Fixed
	case readsContent:
		read, err = reader.ReadContent(ctx, i.Resource.URI)
	default:
		read.Reading, err = i.Conn.Read(ctx, i.Resource.URI)
	}
	return read, maskError(err)
}

// maskedError keeps out of reports a secret that is in a URI, or that a server quotes.
type maskedError struct{ error }

func (e maskedError) Error() string { return secrets.Masked(e.error.Error()) }
func (e maskedError) Unwrap() error { return e.error }

func maskError(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

// SeveralServers reports whether a name must say which server it is from.
func SeveralServers(items []Item) bool {
	var first resource.Server
	for _, item := range items {
		if item.Conn == nil || !item.hasServer() {
			continue
		}
		if first != nil && item.Conn != first {
			return true
		}
		first = item.Conn
	}
	return false
}

// hasServer reports whether the user knows the item as that of a server.
func (i Item) hasServer() bool { return !i.IsByPath && i.Resource.URI != resource.StandardInputURI }
