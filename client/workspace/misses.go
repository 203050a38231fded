package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/nearest"
)

const (
	// maxSuggestions is how many failures get a nearest match, and maxCompared how many names each is compared with.
	maxSuggestions, maxCompared = 5, 50_000
	// maxLeftOutNames is how many names one line of report has.
	maxLeftOutNames = 8
)

// NoMatchError means that a name chose nothing from complete listings.
type NoMatchError struct {
	Servers, Pattern string
	// NotGlob is why the name is not a valid glob, if it is not.
	NotGlob error
	// Nearest is a name that exists and may have been meant, or "".
	Nearest string
}

func (e *NoMatchError) Error() string {
	text := fmt.Sprintf("%s: nothing listed matches %s", e.Servers, e.Pattern)
	if e.NotGlob != nil {
		text += "; it is not a valid glob either: " + e.NotGlob.Error()
	}
	if e.Nearest != "" {
		text += fmt.Sprintf("; did you mean %q?", e.Nearest)
	}
	return text
}

// NotConnectedError means that a saved selection has a resource of a server that is not in the workspace.
type NotConnectedError struct{ URI, Server string }

func (e *NotConnectedError) Error() string {
	return fmt.Sprintf("%s is from the server %s, which is not connected", e.URI, e.Server)
}

// LeftOutError names the paths that were not taken for one reason.
type LeftOutError struct {
	Reason error
	Names  []string
}

func (e *LeftOutError) Error() string {
	return e.Reason.Error() + ": " + content.Few(e.Names, maxLeftOutNames)
}

func (e *LeftOutError) Unwrap() error { return e.Reason }

var (
	errGone    = errors.New("left out as deleted or missing")
	errSpecial = errors.New("left out as a pipe, a socket or a device")
	errFromTop = errors.New("the list was taken to start in this folder; if git diff --name-only made it, " +
		"run that at the top of the repository to get")
)

// explainMiss records why a name has no match. What * or find may have named by accident is only left out.
func (c *choice) explainMiss(ctx context.Context, n *name) {
	reason := n.refusal
	if errors.Is(reason, resource.ErrNotAFile) {
		reason = errSpecial
	} else if errors.Is(reason, resource.ErrNotFound) { // It is a link to nothing.
		reason = errGone
	}
	isAccidental := slices.Contains([]error{
		resource.ErrCredential, resource.ErrGitData, resource.ErrExcluded, resource.ErrIgnoredFolder,
		resource.ErrLinkLeadsOut, errSpecial, errGone,
	}, reason)
	mayBeInGap := slices.ContainsFunc(c.choosers, func(s *chooser) bool { return s.isPartial && n.asks(s) })
	hasFiles := slices.ContainsFunc(c.choosers, func(s *chooser) bool { return s.files != nil })
	switch {
	case isAccidental && n.isAlone:
		c.fail(n, &LeftOutError{reason, []string{n.typed}})
	case isAccidental:
		c.leaveOut(reason, n.typed)
	case errors.As(reason, new(*resource.Error)):
		c.fail(n, n.refusal)
	case reason != nil:
		c.fail(n, fmt.Errorf("%s: %w", n.typed, reason))
	case mayBeInGap: // The listing's own error says so.
	case n.isOfAbsentServer():
		c.fail(n, &NotConnectedError{n.typed, n.entry.Server})
	case n.isPiped() && hasFiles && !isURI(n.text):
		c.leaveOut(errGone, n.typed)
	case n.isGlobWithLines():
		c.fail(n, fmt.Errorf("%s: a range of lines needs one resource, not a glob", n.typed))
	default:
		c.fail(n, c.noMatch(ctx, n))
	}
}

func (n *name) isOfAbsentServer() bool {
	return n.entry != nil && n.entry.Server != "" && n.only == nil
}

func (n *name) isGlobWithLines() bool {
	hasLines := n.entry != nil && n.entry.From > 0 || linesSuffix().MatchString(n.text)
	return hasLines && strings.Contains(n.text, "*") && !isURI(n.text)
}

func (c *choice) noMatch(ctx context.Context, n *name) *NoMatchError {
	asked := slices.DeleteFunc(slices.Clone(c.choosers), func(s *chooser) bool { return !n.asks(s) })
	miss := &NoMatchError{Pattern: n.typed}
	var conns []*client.Conn
	for _, s := range asked {
		conns = append(conns, s.conn)
		if miss.Nearest == "" && len(c.failures) < maxSuggestions {
			miss.Nearest = c.nearestName(ctx, s, n)
		}
	}
	miss.Servers = Names(conns)
	if catalog.HasGlobSyntax(n.text) {
		_, miss.NotGlob = catalog.CompileGlob(n.text)
	}
	return miss
}

// nearestName is a name with a few other letters, or one of the same file in another folder. It may be "".
func (c *choice) nearestName(ctx context.Context, s *chooser, n *name) string {
	as, _ := cutLines(spelling{text: n.text})
	typed := strings.TrimSuffix(trimDot(filepath.ToSlash(as.text)), "/")
	if s.files != nil && !isURI(typed) && !catalog.HasGlobSyntax(typed) {
		if neighbour := nearestOnDisk(typed); neighbour != "" {
			return neighbour
		}
	}
	var names []string
	for _, entry := range c.someListed(ctx, s) {
		if isURI(typed) {
			names = append(names, entry.URI)
		} else {
			names = append(names, s.nameOf(entry.URI))
		}
	}
	if catalog.HasGlobSyntax(typed) {
		whole, err := catalog.CompileNameGlob(typed)
		if as.from > 0 && err == nil && slices.ContainsFunc(names, whole.Match) {
			return typed // A glob has no range of lines.
		}
		deeper, err := catalog.CompileNameGlob("**/" + typed)
		if err == nil && slices.ContainsFunc(names, deeper.Match) {
			return "**/" + typed
		}
		return ""
	}
	for _, name := range names {
		if at := strings.Index(name+"/", "/"+typed+"/"); at >= 0 {
			return name[:at+1] + typed
		}
	}
	if whole := nearest.Name(typed, names); whole != "" || isURI(typed) {
		return whole
	}
	bases := make([]string, len(names))
	for i, name := range names {
		bases[i] = path.Base(name)
	}
	if at := slices.Index(bases, nearest.Name(path.Base(typed), bases)); at >= 0 {
		return names[at]
	}
	return ""
}

// someListed is the start of a server's listing. Only local files are listed for the purpose.
func (c *choice) someListed(ctx context.Context, s *chooser) []*resource.Resource {
	if s.listed == nil && s.files != nil {
		if c.workspace.options.ForCommand {
			s.files.ListOnly(nil)
			defer s.files.ListOnly(s.focus())
		}
		for page := range s.conn.Resources(ctx) {
			for i := range page {
				s.listed = append(s.listed, &page[i])
			}
			if len(s.listed) >= maxCompared {
				break
			}
		}
	}
	return s.listed[:min(len(s.listed), maxCompared)]
}

// nearestOnDisk mends the segments of a path that are slightly wrong. It returns "" if that leads to nothing.
func nearestOnDisk(typed string) string {
	mended := ""
	for segment := range strings.SplitSeq(typed, "/") {
		if _, exists := existing(absolute(".", mended+segment+"/")); !exists {
			entries, _ := os.ReadDir(absolute(".", mended)) // What cannot be read has no near name.
			names := make([]string, len(entries))
			for i, entry := range entries {
				names[i] = entry.Name()
			}
			segment = nearest.Misspelt(segment, names)
			if segment == "" {
				return ""
			}
		}
		mended += segment + "/"
	}
	if mended == typed+"/" {
		return ""
	}
	return strings.TrimSuffix(mended, "/")
}

func (c *choice) leaveOut(reason error, name string) {
	at := slices.IndexFunc(c.leftOut, func(e *LeftOutError) bool { return errors.Is(e.Reason, reason) })
	if at < 0 {
		at, c.leftOut = len(c.leftOut), append(c.leftOut, &LeftOutError{Reason: reason})
	}
	c.leftOut[at].Names = append(c.leftOut[at].Names, name)
}

// leaveOutWithheld names the credential files that folders and globs would have taken, so that an empty result is not
// taken for an empty folder.
func (c *choice) leaveOutWithheld(s *chooser) {
	if !s.wasListed {
		return
	}
	for _, uri := range s.conn.Withheld() {
		if s.covers(uri) || slices.ContainsFunc(s.unsettled, func(n *name) bool { return n.text == uri }) {
			c.leaveOut(resource.ErrCredential, s.root.Name(uri))
		}
	}
}

func (c *choice) reportLeftOut() {
	for _, each := range c.leftOut {
		if c.selection.LeftOut != nil {
			c.selection.LeftOut(each)
		} else {
			c.failures = append(c.failures, each)
		}
	}
}

// DescribeWithheld says in one line which credential files the servers kept out of their latest listings. For none
// it is "".
func DescribeWithheld(conns []*client.Conn) string {
	var uris []string
	for _, conn := range conns {
		uris = append(uris, conn.Withheld()...)
	}
	return bundle.DescribeWithheld(uris)
}
