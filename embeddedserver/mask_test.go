package embeddedserver_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func serveMasked(t *testing.T, contents map[string]string) *servertest.Fixture {
	folder := t.TempDir()
	for name, data := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	provider, err := files.New(files.Options{}, folder)
	if err != nil {
		t.Fatal(err)
	}
	return servertest.StartWith(t, embeddedserver.Options{Mask: true}, provider)
}

func TestSecretsAreMaskedInEveryForm(t *testing.T) {
	const token = "ghp_" + "R8x2Kq7Lm4Zt9Vb1Nc6Hd3Jw5Fy0Gs8PaUe2"
	const text = "use this key " + token + " to log in\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, strings.Repeat(text, 20))
	packer.Close()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	contents := map[string]string{
		"plain.txt": text, "bom.txt": "\ufeff" + text, "latin.txt": "caf\xe9 " + text, "wide.txt": wide,
		"log.gz": packed.String(), "data.bin": "\x00\x00\x01\x02" + text,
		"shop.db": "SQLite format 3\x00\x00\x01hunter2",
	}
	f := serveMasked(t, contents)
	for name, data := range contents {
		part := f.Part("mcp://file/" + name)
		meta := resource.ParseMeta(part.Meta)
		if strings.Contains(part.Data, token[:12]) || part.Data == data || len(meta.Masked) == 0 {
			t.Errorf("%s is %q, with %s", name, part.Data, part.Meta)
		}
		about := f.Part("file://metadata/" + resource.EscapePath(filepath.ToSlash(meta.File.Path)))
		size := int64(len(part.Data))
		if meta.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(part.Data))) || meta.File.Size != size ||
			servertest.Decode[resource.FileInfo](t, about.Data).Size != size {
			t.Errorf("%s has %d bytes, but is described as %s and %s", name, size, part.Meta, about.Data)
		}
	}
	for _, entry := range servertest.List(t, f.Conn) {
		if entry.Size != resource.UnknownSize {
			t.Errorf("%s is listed with its unmasked size", entry.Name)
		}
	}
}

func TestMaskingDoesNotDependOnTheSpellingAndSparesTheRest(t *testing.T) {
	clean := map[string]string{"a.txt": "\ufeffhi\r\n", "b.txt": "caf\xe9\r\n", "c.bin": "\x00\x01\x02", "empty": ""}
	f := serveMasked(t, clean)
	for name, data := range clean {
		if part := f.Part("mcp://file/" + name); part.Data != data || strings.Contains(string(part.Meta), "masked") {
			t.Errorf("%s is %q, with %s", name, part.Data, part.Meta)
		}
	}
	f = serveMasked(t, map[string]string{"app.yml": "password: correcthorse\n"})
	for _, name := range []string{"app.yml", "app.y%6Dl", "app.yml/", "app.yml/."} {
		if text := f.Part("mcp://file/" + name).Data; strings.Contains(text, "correcthorse") {
			t.Errorf("%s is %q", name, text)
		}
	}
}

func TestATarFileDoesNotServeWhatItsFolderWithholds(t *testing.T) {
	const settings = "DB_PASSWORD = letters" + "only\nACME=Zq8Lm3Xv" + "7Kd2Rb9Tn4Wc\n"
	var packed bytes.Buffer
	packer := tar.NewWriter(&packed)
	if err := packer.AddFS(fstest.MapFS{".env": {Data: []byte(settings)}}); err != nil {
		t.Fatal(err)
	}
	packer.Close()
	part := serveMasked(t, map[string]string{"backup.tar": packed.String()}).Part("mcp://file/backup.tar")
	if !strings.HasPrefix(part.Data, "[not served") {
		t.Errorf("it is %q", strings.ReplaceAll(part.Data, "\x00", ""))
	}
}
