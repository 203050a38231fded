package views

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var (
	zipView = View{Name: "a zip file", Applies: isZip, Render: renderZip}
	tarView = View{Name: "a tar file", Applies: isTar, Render: renderTar, HeadAbove: largeText}
)

const tarType = "application/x-tar"

// isZip goes by the signature too, since many formats are zip files with a media type of their own.
func isZip(in *Input) bool {
	return !in.IsText && strings.HasPrefix(in.Part.Data, "PK\x03\x04") || in.IsBinary("application/zip")
}

func isTar(in *Input) bool { return in.IsBinary(tarType) }

// maxEntries is how many of an archive's entries are listed.
const maxEntries = 100_000

// maxName is the width past which an entry's name is shortened.
const maxName = 200

// listing is the table of an archive's entries.
type listing struct {
	table
	entries []string // each one's cells, joined by tabs
	bytes   int64
}

func newListing() *listing {
	l := &listing{}
	for _, name := range []string{"Size", "Name", "Modified", "Mode"} {
		l.addColumn(name)
	}
	l.columns[1].maxWidth = maxName
	l.cells = func(row int) []string { return strings.Split(l.entries[row], "\t") }
	return l
}

func (l *listing) add(name string, info fs.FileInfo) {
	size := ""
	if !info.IsDir() {
		size = content.Number(info.Size())
		l.bytes += max(info.Size(), 0)
	}
	modified := ""
	if when := info.ModTime().UTC(); when.Year() >= 1980 { // anything earlier stands for no time
		modified = when.Format("2006-01-02 15:04")
	}
	cells := []string{size, oneLine(name[:min(len(name), 4096)]), modified, info.Mode().String()}
	l.entries = append(l.entries, strings.Join(cells, "\t"))
	l.addRow(cells)
}

func (l *listing) page(title string, more bool) *page.Page {
	rendered := l.table.page(title)
	rendered.Summary = content.Count(l.rows, "item") + " · " + content.Size(l.bytes) + " unpacked"
	if more {
		rendered.Warning = fmt.Sprintf("Only the first %s items are listed", content.Number(maxEntries))
	}
	return rendered
}

func renderZip(_ context.Context, in *Input) (*page.Page, error) {
	archive, err := zip.NewReader(strings.NewReader(in.Part.Data), int64(len(in.Part.Data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	l := newListing()
	for _, file := range archive.File[:min(len(archive.File), maxEntries)] {
		l.add(file.Name, file.FileInfo())
	}
	return l.page("Zip", len(archive.File) > maxEntries), nil
}

func renderTar(ctx context.Context, in *Input) (*page.Page, error) {
	return listTar(in.Reader(ctx, in.Part.Data), in.Partial)
}

func listTar(from io.Reader, partial bool) (*page.Page, error) {
	const screenful = 200
	l, archive := newListing(), tar.NewReader(from)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) || partial && l.rows == screenful:
			return l.page("Tar", false), nil
		case header == nil && l.rows == 0:
			return nil, err
		case header == nil:
			rendered := l.page("Tar", false)
			rendered.Warning = "The listing stops early: " + err.Error()
			return rendered, nil
		case l.rows == maxEntries:
			return l.page("Tar", true), nil
		case header.Linkname != "":
			header.Name += " → " + header.Linkname
		}
		l.add(header.Name, header.FileInfo())
	}
}
