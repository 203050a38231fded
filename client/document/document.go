// Package document turns files that are not plain text into text, and says which page each piece came from.
//
// A File is a part that has been decoded and classified. A Format reads one kind of File, and gives its text and
// structure to a Writer as it goes, so that the first page is there before the last is read. What the text looks
// like is the Writer's business: this package knows no colours and no widths. A gzip file has no text of its own;
// Unpack gives the File that it holds.
//
// To add a format, write one file that defines a Format, and add one line to Formats.
//
// Input is not trusted. Every format has limits, and stops soon after its context ends. The libraries that read
// files may panic on a damaged one, so a caller must recover. The text is not safe to print; see content.Safe.
package document

import "context"

// Formats lists the formats. Where several match a file, the first is the best.
func Formats() []Format {
	return []Format{
		pdfFormat,
		htmlFormat,
	}
}

// Format reads one kind of file.
type Format struct {
	// Name is what users call the format, such as "PDF".
	Name string
	// Unit is what the format's sections are, such as "page". It is empty if there are none.
	Unit string
	// Matches takes a quick look at a file.
	Matches func(*File) bool
	// Convert writes a file's text. It stops with the Writer's error if that has one.
	Convert func(context.Context, *File, Writer) (Result, error)
}

// Result says how much of a file was converted.
type Result struct {
	// Sections is how many the file says that it has.
	Sections int
	// CutAfter is the last section that was written, if a limit left out the rest, and otherwise 0.
	CutAfter int
}

const (
	// MaxText is how many bytes are taken out of a compressed file or a PDF file.
	MaxText = 32_000_000
	// MaxColumns is how many columns of a table are read.
	MaxColumns = 500
	// MaxTableCells is how many cells of a table are held at once. Each takes hundreds of bytes.
	MaxTableCells = 150_000
)
