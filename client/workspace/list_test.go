package workspace

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const readDirectory = "resources/directory/read"

func serverWith(t *testing.T, uris ...string) *mcptest.Server {
	server := mcptest.New(t, mcptest.ModernHTTP)
	for _, uri := range uris {
		server.Put(uri, "body of "+uri)
	}
	return server
}

// serverWithDirectories lists only s://top/ and s://top/listed. A child that ends in a slash is a directory.
func serverWithDirectories(t *testing.T, childrenOf func(uri string) ([]string, error)) *mcptest.Server {
	server := serverWith(t, "s://top/listed")
	server.PutDocument(mcptest.Document{URI: "s://top/", Name: "top", MIMEType: "inode/directory"})
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}}`
	})
	server.Handle(readDirectory, func(r *mcptest.Request) (any, error) {
		children, err := childrenOf(r.Params.URI)
		var entries []string
		for _, uri := range children {
			mimeType := "text/plain"
			if strings.HasSuffix(uri, "/") {
				mimeType = "inode/directory"
			}
			entries = append(entries, fmt.Sprintf(`{"uri":%q,"name":"n","mimeType":%q}`, uri, mimeType))
		}
		return mcptest.Raw(`{"resources":[` + strings.Join(entries, ",") + `]}`), err
	})
	return server
}

// list returns the chosen URIs as one line.
func list(t *testing.T, w *Workspace, selection Selection) (string, error) {
	var uris []string
	var failures []error
	for page, err := range w.Resources(t.Context(), selection) {
		for _, match := range page {
			uris = append(uris, match.Resource.URI)
		}
		failures = append(failures, err)
	}
	return strings.Join(uris, " "), errors.Join(failures...)
}

func TestAPatternIsAListedURIOrElseAGlob(t *testing.T) {
	w := newConnected(t, serverWith(t, "a://qxa", "a://q?a", "a://d/e%20f"))
	for pattern, want := range map[string]string{"a://q?a": "a://q?a", "a://?xa": "a://qxa", "**/e f": "a://d/e%20f"} {
		got, err := list(t, w, Selection{Patterns: []string{pattern}})
		must(t, err)
		wantEqual(t, got, want)
	}
	_, err := list(t, w, Selection{Patterns: []string{"a://z*"}})
	wantEqual(t, errors.As(err, new(*NoMatchError)), true)
}

func TestAPatternWhoseMatchesFailTheConditionsIsNoError(t *testing.T) {
	selection := Selection{Patterns: []string{"a://*"}}
	must(t, selection.Where.Add("*.md"))
	got, err := list(t, newConnected(t, serverWith(t, "a://1.txt", "b://2.md")), selection)
	must(t, err)
	wantEqual(t, got, "")
}

func TestChildrenOfDirectoriesComeOnceEach(t *testing.T) {
	server := serverWithDirectories(t, func(uri string) ([]string, error) {
		return map[string][]string{
			"s://top/":     {"s://top/listed", "s://top/sub/", "s://top/"},
			"s://top/sub/": {"s://top/sub/deep", "s://top/"},
		}[uri], nil
	})
	w := newConnected(t, server)
	got, err := list(t, w, Selection{})
	must(t, err)
	wantEqual(t, got, "s://top/listed s://top/ s://top/sub/ s://top/sub/deep")

	_, err = list(t, w, Selection{Patterns: []string{"s://top/listed"}})
	must(t, err)
	wantEqual(t, server.Count(readDirectory), 2) // A listed URI needs no more of them.

	items, err := w.SavedItems(t.Context(), []bundle.Entry{{URI: "s://top/sub/"}, {URI: "s://top/sub/deep"}})
	must(t, err)
	wantEqual(t, len(items), 1)
	wantEqual(t, items[0].Resource.MIMEType, "text/plain")
}

func TestEndlessDirectoriesAreAnIncompleteListing(t *testing.T) {
	server := serverWithDirectories(t, func(uri string) ([]string, error) { return []string{uri + "link/"}, nil })
	_, err := list(t, newConnected(t, server), Selection{})
	wantEqual(t, errors.Is(err, resource.ErrIncomplete), true)
	wantEqual(t, server.Count(readDirectory), maxDirectoryDepth)
}

func TestAnUnreadableDirectoryHidesNoOther(t *testing.T) {
	server := serverWithDirectories(t, func(uri string) ([]string, error) {
		switch uri {
		case "s://top/":
			return []string{"s://top/bad/", "s://top/good/"}, nil
		case "s://top/bad/":
			return nil, errors.New("no access")
		}
		return []string{uri + "file"}, nil
	})
	got, err := list(t, newConnected(t, server), Selection{Patterns: []string{"**/file"}})
	wantEqual(t, got, "s://top/good/file")
	wantEqual(t, errors.As(err, new(*resource.RPCError)), true)
}
