package document

import (
	"archive/zip"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

// officeParts are the members of a zip file, by name.
type officeParts map[string]string

func (p officeParts) zip(t testing.TB) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		header := &zip.FileHeader{Name: name}
		if len(p[name]) > 100_000 { // compressing small parts would take most of a fuzzer's time
			header.Method = zip.Deflate
		}
		member, err := archive.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(member, p[name]) // Close reports it
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func (p officeParts) with(name, text string) officeParts {
	changed := maps.Clone(p)
	changed[name] = text
	return changed
}

// relationsXML is given a kind and a target for each relation. The target is also its id.
func relationsXML(pairs ...string) string {
	text := "<Relationships>"
	for pair := range slices.Chunk(pairs, 2) {
		text += `<Relationship Id="` + pair[1] + `" Type="http://x/` + pair[0] + `" Target="` + pair[1] + `"`
		if pair[0] == "hyperlink" {
			text += ` TargetMode="External"`
		}
		text += "/>"
	}
	return text + "</Relationships>"
}

func convertOffice(t testing.TB, name, data string) (Text, error) {
	return Convert(t.Context(), resource.Part{URI: "test://x/" + name, Data: data, Blob: true}, Options{})
}

// wantText gives the file no name and no type, as a remote server may.
func (p officeParts) wantText(t *testing.T, want string) Text {
	t.Helper()
	text, err := convertOffice(t, "1", p.zip(t))
	if err != nil || text.Content != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, text.Content, want)
	}
	return text
}

func TestAnOfficeFileThatCannotBeReadNamesTheCause(t *testing.T) {
	const compound, main = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "word/document.xml"
	wide := func(name string) string { return strings.Join(strings.Split(name+"\x00", ""), "\x00") + "\x00" }
	whole := wordSample.zip(t)
	for want, data := range map[string]string{
		"it is encrypted":         compound + wide("EncryptedPackage"),
		"old binary format":       compound + wide("WordDocument"),
		"damaged or incomplete":   whole[:len(whole)/2],
		"lacks its part":          officeParts{"a.txt": "a"}.zip(t),
		"document.xml is damaged": officeParts{main: "<document><body><p></body>"}.zip(t),
		"nests too deeply":        officeParts{main: strings.Repeat("<a>", 1000)}.zip(t),
		"unpacks to more than":    officeParts{main: strings.Repeat(" ", MaxText+1)}.zip(t),
		".xlsb; save it": officeParts{
			"_rels/.rels": relationsXML("officeDocument", "xl/workbook.bin"), "xl/workbook.bin": "",
		}.zip(t),
	} {
		if _, err := convertOffice(t, "a.docx", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for name, data := range map[string]string{
		"a.zip": officeParts{"a.txt": "a"}.zip(t), "~$a.docx": "\x03Ann\x00\x00\x00", "a.msi": compound,
	} {
		if text, err := convertOffice(t, name, data); err != nil || text.Format != "" {
			t.Errorf("%s was read as %q: %v", name, text.Format, err)
		}
	}
}

// fuzzOffice changes one part at a time, since a changed zip file only fails its checksum.
func fuzzOffice(f *testing.F, sample officeParts) {
	names := slices.Sorted(maps.Keys(sample))
	for i, name := range names {
		f.Add(uint8(i), sample[name])
	}
	f.Fuzz(func(t *testing.T, i uint8, part string) {
		sample.with(names[int(i)%len(names)], part).wantNoPanic(t)
	})
}

func (p officeParts) wantNoPanic(t *testing.T) {
	text, err := convertOffice(t, "1", p.zip(t))
	if err != nil {
		text.Notes = append(text.Notes, err.Error())
	}
	if said := strings.Join(text.Notes, "; "); strings.Contains(said, "its reader failed") {
		t.Fatalf("%s: %q", said, p)
	}
}

// A fuzzer's changes to bytes seldom leave XML well-formed. These do.
func TestOddValuesAndMissingElementsInOfficeFiles(t *testing.T) {
	const rounds = 200
	random := rand.New(rand.NewPCG(1, 2))
	odd := []string{"", "0", "1", "-1", "8", "9", "4000", "2147483647", "-2147483648", "1e308", "XFE1", "é", "%9"}
	piece := regexp.MustCompile(`="[^"]*"|>[^<\s]+<|<[^<>=]*/>`)
	change := func(found string) string {
		value := odd[random.IntN(len(odd))]
		switch {
		case random.IntN(12) > 0:
			return found
		case found[0] == '=':
			return `="` + value + `"`
		case found[0] == '>':
			return ">" + value + "<"
		}
		return strings.Repeat(found, 2*random.IntN(2))
	}
	for _, sample := range []officeParts{wordSample, excelSample, slidesSample} {
		for range rounds {
			changed := officeParts{}
			for _, name := range slices.Sorted(maps.Keys(sample)) {
				changed[name] = piece.ReplaceAllStringFunc(sample[name], change)
			}
			changed.wantNoPanic(t)
		}
	}
}
