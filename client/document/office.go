package document

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// Word, Excel and PowerPoint files are zip files of XML parts that refer to each other (ECMA-376). The files named
// office*.go have what the three share.

// officeKind tells the files of one program from others.
type officeKind struct {
	// mainPart is the usual name of the part that leads to all others.
	mainPart string
	// typeWord is in the media types.
	typeWord   string
	extensions []string
}

// matches goes by what a file holds. Only if that does not tell, as in a damaged file, do its labels count.
func (k officeKind) matches(file *File) bool {
	if file.IsText || isCompoundFile(file) {
		return false
	}
	if strings.HasPrefix(file.Part.Data, "PK") {
		if f, err := k.open(context.Background(), file); err == nil {
			folder := path.Dir(strings.ToLower(f.main))
			if slices.Contains([]string{"word", "xl", "ppt"}, folder) && f.archive.Has(f.main) {
				return folder == path.Dir(k.mainPart)
			}
		}
	}
	isLockFile := strings.HasPrefix(file.Name, "~$")
	return !isLockFile && (slices.Contains(k.extensions, content.Extension(file.Name)) ||
		strings.Contains(file.Declared+file.Sniffed, k.typeWord))
}

// officeFile is an open file. A problem with any but its main part becomes a note.
type officeFile struct {
	archive *Archive
	main    string
	out     *Writer
}

func (k officeKind) open(ctx context.Context, file *File) (*officeFile, error) {
	archive, err := OpenArchive(ctx, file)
	if err != nil {
		return nil, err
	}
	f := &officeFile{archive: archive}
	links, _ := f.readRelations("") // without them, the usual name is tried
	f.main = cmp.Or(links.first("officeDocument"), k.mainPart)
	return f, nil
}

// convert makes a Format's Convert of a function that reads an open file.
func (k officeKind) convert(read func(*officeFile) error) func(context.Context, *File, *Writer) error {
	return func(ctx context.Context, file *File, out *Writer) error {
		f, err := k.open(ctx, file)
		if err != nil {
			return err
		}
		f.out = out
		return read(f)
	}
}

// optional reads a part whose loss spoils little. It is nil if there is none.
func (f *officeFile) optional(part string) *element {
	if part == "" {
		return nil
	}
	root, err := f.read(part)
	if err != nil {
		f.out.Note("some of it cannot be read: " + err.Error())
	}
	return root
}

// relations are the parts and addresses that one part refers to.
type relations struct {
	byID   map[string]string
	byKind map[string][]string
}

func (r relations) first(kind string) string {
	if targets := r.byKind[kind]; targets != nil {
		return targets[0]
	}
	return ""
}

func (f *officeFile) relationsOf(part string) relations {
	links, err := f.readRelations(part)
	if _, hasNone := errors.AsType[missingPartError](err); err != nil && !hasNone {
		f.out.Note("some of it cannot be read: " + err.Error())
	}
	return links
}

func (f *officeFile) readRelations(part string) (relations, error) {
	folder, name := path.Split(part)
	root, err := f.read(folder + "_rels/" + name + ".rels")
	links := relations{byID: map[string]string{}, byKind: map[string][]string{}}
	for link := range root.all("Relationship") {
		target := link.attr("Target")
		if link.attr("TargetMode") != "External" {
			if !strings.HasPrefix(target, "/") {
				target = folder + target
			}
			target = strings.TrimPrefix(path.Clean(target), "/")
			if decoded, err := url.PathUnescape(target); err == nil && !f.archive.Has(target) {
				target = decoded
			}
		}
		kind := path.Base(link.attr("Type")) // what comes before differs between strict and transitional files
		links.byID[link.attr("Id")], links.byKind[kind] = target, append(links.byKind[kind], target)
	}
	return links, err
}

// unreadableOfficeFormat names the reason why an Office file that is no zip file has no text.
var unreadableOfficeFormat = Format{
	Name: "Office",
	Matches: func(file *File) bool {
		return isCompoundFile(file) &&
			hasStream(file, "EncryptedPackage", "WordDocument", "PowerPoint Document", "Workbook", "WORKBOOK", "Book")
	},
	Convert: func(_ context.Context, file *File, _ *Writer) error {
		if hasStream(file, "EncryptedPackage") {
			return errors.New("it is encrypted; save a copy without a password")
		}
		return errors.New("it has the old binary format (.doc, .xls or .ppt); save it as .docx, .xlsx or .pptx")
	},
}

func isCompoundFile(file *File) bool {
	return strings.HasPrefix(file.Part.Data, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
}

// hasStream looks for any of the names, as a compound file's directory spells them: in UTF-16, with a final zero.
func hasStream(file *File, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.Contains(file.Part.Data, strings.Join(strings.Split(name, ""), "\x00")+"\x00\x00\x00")
	})
}
