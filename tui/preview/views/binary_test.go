package views

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"github.com/mcpview/mcpview/client/document"
)

func written(t testing.TB, write func(io.Writer) error) string {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func gzipped(t testing.TB, data string) string {
	return written(t, func(w io.Writer) error {
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		_, _ = io.WriteString(packer, data) // Close reports it
		return packer.Close()
	})
}

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func tarred(t testing.TB, files, size int) string {
	return written(t, func(w io.Writer) error {
		archive := tar.NewWriter(w)
		for i := range files {
			_ = archive.WriteHeader(&tar.Header{
				Name: fmt.Sprint("dir/", i), Size: int64(size), Mode: 0o644, ModTime: noon,
			})
			_, _ = archive.Write(make([]byte, size))
		}
		return archive.Close()
	})
}

func zipped(t testing.TB, files int) string {
	return written(t, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for i := range files {
			header := &zip.FileHeader{Name: fmt.Sprint("dir/", i), Modified: noon}
			header.SetMode(0o644)
			file, _ := archive.CreateHeader(header)
			_, _ = file.Write(make([]byte, 12))
		}
		return archive.Close()
	})
}

func TestArchivesAreListed(t *testing.T) {
	for _, data := range []string{zipped(t, 1), tarred(t, 1, 12), gzipped(t, tarred(t, 1, 12))} {
		wantDrawn(t, open(t, "a", data), `
Size │ Name  │ Modified         │ Mode
─────┼───────┼──────────────────┼───────────
  12 │ dir/0 │ 2026-03-04 12:00 │ -rw-r--r--
`)
	}
	wantWarning(t, open(t, "a", tarred(t, 3, 12)[:1200]), "stops early")
	wantWarning(t, open(t, "a", zipped(t, maxEntries)), "")
	wantWarning(t, open(t, "a", zipped(t, maxEntries+5000)), "first 100,000")
}

func TestGzipShowsWhatIsInside(t *testing.T) {
	if p := open(t, "a.csv.gz", gzipped(t, "a;b\n1;2\n")); p.Title != "Gzip · Table" || p.SourceLines == nil {
		t.Errorf("title %q", p.Title)
	}
	if p := open(t, "a.gz", gzipped(t, gzipped(t, "again"))); p.Title != "Gzip · Hex" {
		t.Errorf("title %q", p.Title)
	}
	wantWarning(t, open(t, "a.gz", gzipped(t, strings.Repeat("a\n", document.MaxText/2))), "")
	bomb := strings.Repeat(gzipped(t, strings.Repeat("a\n", 1<<20)), 2000)
	wantWarning(t, open(t, "a.gz", bomb), "more than 32 MB")
	wantWarning(t, open(t, "a.tgz", gzipped(t, tarred(t, 5, 10_000_000))), "more than 32 MB")
}

func TestImages(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 123))
	for summary, data := range map[string]string{
		"PNG · 640 × 123":  written(t, func(w io.Writer) error { return png.Encode(w, picture) }),
		"JPEG · 640 × 123": written(t, func(w io.Writer) error { return jpeg.Encode(w, picture, nil) }),
		"GIF · 640 × 123":  written(t, func(w io.Writer) error { return gif.Encode(w, picture, nil) }),
		"BMP · 640 × 123":  written(t, func(w io.Writer) error { return bmp.Encode(w, picture) }),
		// Lossless, with five prefix codes of one symbol each.
		"WEBP · 1 × 1": "RIFF\x14\x00\x00\x00WEBPVP8L\x08\x00\x00\x00\x2f\x00\x00\x00\x00\x88\x88\x08",
	} {
		p := open(t, "wrong.txt", data)
		if !strings.HasPrefix(p.Summary, summary) || p.Image.Bounds().Dx() > 30*cellWidth {
			t.Errorf("%s: got %q, %q", summary, p.Summary, p.Warning)
		}
	}
}

func TestAWrongChecksumMattersOnlyInThePixels(t *testing.T) {
	data := written(t, func(w io.Writer) error { return png.Encode(w, image.NewRGBA(image.Rect(0, 0, 3, 2))) })
	const afterHeader = 33
	if p := open(t, "a.png", data[:afterHeader]+"\x00\x00\x00\x01iCCPxbad!"+data[afterHeader:]); p.Image == nil {
		t.Errorf("not drawn: %s", p.Warning)
	}
	wantWarning(t, open(t, "a.png", data[:afterHeader-4]+"bad!"+data[afterHeader:]), "checksum")
}

// photo is a JPEG file, 32 by 16 as stored, that is white in its top left quarter.
func photo(t testing.TB, orientation byte) string {
	picture := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(picture, image.Rect(0, 0, 16, 8), image.White, image.Point{}, draw.Src)
	data := written(t, func(w io.Writer) error { return jpeg.Encode(w, picture, nil) })
	exif := "Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" +
		string([]byte{orientation, 0, 0, 0})
	return data[:2] + string([]byte{0xff, 0xe1, 0, byte(len(exif) + 2)}) + exif + data[2:]
}

func TestPhotosAreTurnedUpright(t *testing.T) {
	white := map[byte]image.Point{
		1: {0, 0}, 2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31},
	}
	for orientation, corner := range white {
		p, size := open(t, "a.jpg", photo(t, orientation)), "32 × 16"
		if orientation >= 5 {
			size = "16 × 32"
		}
		if red, _, _, _ := p.Image.At(corner.X, corner.Y).RGBA(); red < 0xf000 || !strings.Contains(p.Summary, size) {
			t.Errorf("orientation %d: %s, with %#x at %v", orientation, p.Summary, red, corner)
		}
	}
}

func FuzzImageFraming(f *testing.F) {
	f.Add(photo(f, 6))
	f.Add("\x89PNG\r\n\x1a\n\x00\x00\x00\x01iCCPxbad!")
	f.Fuzz(func(t *testing.T, data string) {
		orientationOf(data)
		if once := essentialPNG(data); len(once) > len(data) || essentialPNG(once) != once {
			t.Errorf("%q became %q", data, once)
		}
	})
}

func TestImageDimensionsAreLimited(t *testing.T) {
	claiming := func(width, height uint16) string {
		data := []byte(written(t, func(w io.Writer) error {
			return gif.Encode(w, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
		}))
		binary.LittleEndian.PutUint16(data[6:], width)
		binary.LittleEndian.PutUint16(data[8:], height)
		return string(data)
	}
	wantWarning(t, open(t, "a", claiming(10_000, 5000)), "")
	wantWarning(t, open(t, "a", claiming(60_000, 60_000)), "60000 × 60000, and the limit is 50 megapixels")
}
