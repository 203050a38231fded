package files_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func TestReadingContentAloneServesAndRefusesWhatAReadDoes(t *testing.T) {
	names := []string{
		"a.go", "deep/er/b c.txt", "built/out.txt", "deep/x.log", "deep/er/local", ".env", ".ssh/config",
		".git/config", "deep/.aws/notes", "excluded.md", "../outside/secret",
	}
	p := newProject(t, names...)
	for name, data := range map[string]string{
		".gitignore": "built/\n*.log\n", "deep/.gitignore": "local\n", "empty": "", "latin1.txt": "caf\xe9\n",
		"picture.png": "\x89PNG\r\n\x1a\n\x00", "large": fmt.Sprintf("%101s", ""),
	} {
		p.write(name, data)
		names = append(names, name)
	}
	for name, target := range map[string]string{
		"to-file": "a.go", "to-env": ".env", "to-outside": "../outside", "to-built": "built", "to-deep": "deep",
	} {
		p.link(name, target)
		names = append(names, name)
	}
	names = append(names, "to-outside/secret", "to-built/out.txt", "to-deep/er/b c.txt", "missing", "deep", "a.go/x")
	uris := []string{"file://metadata/" + p.encoded("a.go"), "mcp://file/a.go", "mcp://file/../outside/secret"}
	for _, name := range names {
		uris = append(uris, p.uri(name))
	}
	describe := func(reading *resource.Reading, err error) string {
		if err != nil {
			return err.Error()
		}
		part := reading.Parts[0]
		return fmt.Sprintf("%s %s %v %q", part.URI, part.MIMEType, part.Blob, part.Data)
	}
	for _, named := range [][]string{nil, {"a.go", "to-file"}} {
		p.serve(files.Options{Exclude: []string{"*.md"}, MaxFile: 100}, named...)
		together := p.ReadTogether(t.Context(), uris)
		for i, uri := range uris {
			read, err := p.ReadContent(t.Context(), uri)
			if got := together[i].Reading; got != nil && describe(got, nil) != describe(read.Reading, err) {
				t.Errorf("along with others, %s is %s", uri, describe(got, nil))
			}
			if got, want := describe(read.Reading, err), describe(p.Read(t.Context(), uri)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestContentAloneHasNoMetadataAndFollowsNewIgnoreRules(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("every read is an ordinary one")
	}
	p := newProject(t, "folder/a").serve(files.Options{})
	// A quick read gives way to an ordinary one if its folder is closed at that moment.
	servertest.Eventually(t, "a read has no _meta", func() bool {
		read, err := p.ReadContent(t.Context(), p.uri("folder/a"))
		p.must(err)
		return read.Parts[0].Meta == nil
	})
	p.must(os.WriteFile(p.path("folder/.gitignore"), []byte("a\n"), 0o644))
	servertest.Eventually(t, "the ignored file is refused", func() bool {
		_, err := p.ReadContent(t.Context(), p.uri("folder/a"))
		return err != nil
	})
}
