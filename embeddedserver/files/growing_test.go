package files_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

var largeLog = strings.Repeat("a line of the lög\n", 60_000)

func TestLargeFileSharesMemoryOnlyWhileItIsAppendedTo(t *testing.T) {
	p := newProject(t).serve(files.Options{})
	inTheMiddle := largeLog[:570_000] + "X" + largeLog[570_001:]
	var parts []resource.Part
	steps := []struct {
		name, text     string
		shares, isBlob bool
	}{
		{name: "first", text: largeLog},
		{name: "a line", text: largeLog + "more\n", shares: true},
		{name: "half a character", text: largeLog + "more\n\xc3", isBlob: true},
		{name: "its other half", text: largeLog + "more\nö"},
		{name: "a change in the middle, and a line", text: inTheMiddle + "more\nö\n"},
		{name: "truncated", text: inTheMiddle},
		{name: "another end", text: inTheMiddle + "else\n", shares: true},
		{name: "past the room to spare", text: inTheMiddle + "else\n" + largeLog},
		{name: "rotated", text: "new\n" + largeLog + largeLog + largeLog},
	}
	for i, step := range steps {
		p.write("app.log.1", step.text)
		part := p.Part(p.uri("app.log.1"))
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(step.text)))
		if part.Blob != step.isBlob || resource.ParseMeta(part.Meta).SHA256 != hash {
			t.Errorf("%s: blob %v, meta %s", step.name, part.Blob, part.Meta)
		}
		if i > 0 && step.shares != (unsafe.StringData(part.Data) == unsafe.StringData(parts[i-1].Data)) {
			t.Errorf("%s: sharing memory should be %v", step.name, step.shares)
		}
		parts = append(parts, part)
	}
	for i, step := range steps {
		if parts[i].Data != step.text {
			t.Errorf("%s: the content is wrong, or was changed by a later read", step.name)
		}
	}
}

func TestLargeFileThatIsMaskedHasTheHashOfWhatIsSent(t *testing.T) {
	p := newProject(t)
	p.must(os.WriteFile(p.path("app.log"), []byte(largeLog+"postgres://app:s3cr3tPassw0rd@db/app\n"), 0o644))
	provider, err := files.New(files.Options{}, p.dir)
	p.must(err)
	part := servertest.StartWith(t, embeddedserver.Options{Mask: true}, provider).Part(p.uri("app.log"))
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(part.Data)))
	if strings.Contains(part.Data, "s3cr3t") || resource.ParseMeta(part.Meta).SHA256 != hash {
		t.Errorf("it ends in %q, with meta %s", part.Data[len(part.Data)-50:], part.Meta)
	}
}
