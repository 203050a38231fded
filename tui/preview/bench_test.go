package preview

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// repeated makes about size bytes of numbered pieces between a start and an end.
func repeated(start, piece, end string) func(size int) string {
	return func(size int) string {
		out := make([]byte, 0, size+1024)
		for out = append(out, start...); len(out) < size; {
			out = fmt.Appendf(out, piece, len(out))
		}
		return string(append(out, end...))
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

var logLines = repeated("", "12:00:00 INFO request %d was served from the cache in 3 ms\n", "")

var samples = []struct {
	view, name string
	make       func(size int) string
	then       keys.Action
}{
	{"text", "a.log", logLines, ""},
	{"one-line", "a.txt", repeated("", "wörd %d ", ""), ""},
	{
		"code", "a.go", repeated(
			"package a\n", "// f does little.\nfunc f%d(s string) int {\n\treturn len(s + \"x\")\n}\n\n", "",
		), "",
	},
	{
		"json", "a.json", repeated("[", `{"id":%d,"name":"a longer name","tags":["one","two"],"at":{"x":1.5}},`, "0]"),
		"",
	},
	{"objects", "a.json", repeated("[", `{"id":%d,"name":"a longer name","town":"Köln","ok":true},`, "{}]"), ""},
	{"csv", "a.csv", repeated("id,name,town,sum\n", "%d,\"a longer, quoted name\",Köln,12.50\n", ""), ""},
	{
		"markdown", "a.md", repeated(
			"",
			"### Part %d\n\nSome *words* and a [link](b.md) in a sentence that goes on for a while.\n\n- one\n- "+
				"two\n\n```go\nx := 1\n```\n\n", "",
		), "",
	},
	{
		"xml", "a.xml", repeated("<all>", `<item id="%d"><name>a longer name</name><town>Köln</town></item>`, "</all>"),
		"",
	},
	{
		"html", "a.html", repeated(
			"<html>", `<h3>Part %d</h3><p>Some <b>words</b> and a <a href="b">link</a> in a sentence.</p>`, "",
		), "",
	},
	{"coloured", "a.log", repeated("", "\x1b[2m12:00:00\x1b[0m \x1b[32mINFO\x1b[0m request %d was served\n", ""), ""},
	{"tsv", "a.tsv", repeated("id\tname\tsum\n", "%d\t\"a name with a stray quote\t12.50\n", ""), ""},
	{"jsonc", "a.json", repeated("[", "{\"id\":%d,\"name\":\"a longer name\"}, // a comment\n", "]"), ""},
	{"filter", "a.log", logLines, keys.FilterLines},
	{"hex", "a.bin", func(size int) string { return "\x00" + string(noise(size)) }, ""},
	{"diff", "a.log", logLines, keys.ShowDiff},
	{"image", "a.png", func(size int) string {
		side := int(math.Sqrt(float64(size / 4)))
		var out bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, &image.NRGBA{
			Pix: noise(size), Stride: 4 * side, Rect: image.Rect(0, 0, side, side),
		})
		return out.String()
	}, ""},
	{"gzip", "a.log.gz", func(size int) string { // the size is that of what is inside
		var out bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		_, _ = packer.Write([]byte(logLines(size)))
		_ = packer.Close()
		return out.String()
	}, ""},
	{"tar", "a.tar", func(size int) string {
		var out bytes.Buffer
		for archive := tar.NewWriter(&out); out.Len() < size; {
			_ = archive.WriteHeader(&tar.Header{Name: fmt.Sprint("dir/", out.Len()), Size: 2048})
			_, _ = archive.Write(make([]byte, 2048))
		}
		return out.String()
	}, ""},
}

// heapBytes is what the heap has taken from the system and not given back.
func heapBytes() float64 {
	read := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(read)
	return float64(read[0].Value.Uint64() - read[1].Value.Uint64())
}

// BenchmarkViews reports, for each view and size, the time to the first screen and to the whole
// page, the slowest key with its frame, and the memory that the process has grown by, the document included.
func BenchmarkViews(b *testing.B) {
	for _, size := range []int{10_000, 10_000_000, 100_000_000} {
		for _, sample := range samples {
			b.Run(strings.ReplaceAll(content.Size(size), " ", "")+"/"+sample.view, func(b *testing.B) {
				debug.FreeOSMemory()
				idle, data := heapBytes(), sample.make(size)
				debug.FreeOSMemory()
				var first, whole, worst time.Duration
				var peak float64
				for b.Loop() {
					p := newPane(b, 120, 50)
					start, queue := time.Now(), []tea.Cmd{p.Show(file(sample.name, data))}
					if sample.then != "" {
						p.run(queue...)
						p.open(sample.name, strings.ReplaceAll(data, "000 was", "000 was not"))
						start, queue = time.Now(), []tea.Cmd{p.Do(sample.then)}
					}
					if p.Typing() {
						queue = append(queue, p.Update(tea.PasteMsg{Content: "77"}))
					}
					for !p.activeLayer().ready() {
						queue = p.step(queue)
					}
					paint.Render(p.View(), p.theme.Text)
					first += time.Since(start)
					p.run(queue...)
					whole += time.Since(start)
					worst, peak = max(worst, slowestKey(p)), max(peak, heapBytes()-idle)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(first.Seconds()*1000/float64(b.N), "first-ms")
				b.ReportMetric(whole.Seconds()*1000/float64(b.N), "whole-ms")
				b.ReportMetric(worst.Seconds()*1000, "key-ms")
				b.ReportMetric(peak/1e6, "MB")
				runtime.KeepAlive(data)
			})
		}
	}
}

func slowestKey(p *pane) (worst time.Duration) {
	for _, action := range []keys.Action{
		keys.Down, keys.PageDown, keys.Bottom, keys.Up, keys.PageUp, keys.ToggleWrap, keys.Right, keys.ToggleWrap,
		keys.FoldJSON, keys.Bottom, keys.PageUp, keys.UnfoldJSON, keys.SelectLines, keys.Top,
	} {
		start := time.Now()
		p.Do(action)
		paint.Render(p.View(), p.theme.Text)
		p.Position()
		worst = max(worst, time.Since(start))
	}
	return worst
}

// BenchmarkUpdate is the time from a new version of a small document to its frame.
func BenchmarkUpdate(b *testing.B) {
	for _, sample := range samples[:9] {
		b.Run(sample.view, func(b *testing.B) {
			versions := [2]string{sample.make(10_000), strings.Replace(sample.make(10_000), "1", "2", 1)}
			p := newPane(b, 120, 50).open(sample.name, versions[1])
			for i := 0; b.Loop(); i++ {
				doc := file(sample.name, versions[i%2])
				for queue := []tea.Cmd{p.Show(doc)}; p.newest.reading != doc.Reading; {
					queue = p.step(queue)
				}
				paint.Render(p.View(), p.theme.Text)
			}
		})
	}
}

// BenchmarkDiffOfEveryLine is the time from the key to the diff of 9 MB in which no line of the source is the same.
func BenchmarkDiffOfEveryLine(b *testing.B) {
	for _, sample := range []struct{ name, start, row, end string }{
		{"long.log", "", "12:00:00 INFO request %d was served from the cache in OLD ms\n", ""},
		{"short.txt", "", "%d OLD\n", ""},
		{"code.go", "", "// f is OLD.\nfunc f%d() string {\n\treturn \"OLD\"\n}\n\n", ""},
		{"rows.json", "[\n", `{"id": %d, "state": "OLD", "tags": ["a", "b"], "note": "a row of the set"},` +
			"\n", "0]"},
		{"rows.csv", "id,state\n", "%d,OLD,a row of the set\n", ""},
	} {
		b.Run(sample.name, func(b *testing.B) {
			before := repeated(sample.start, sample.row, sample.end)(9_000_000)
			after := strings.ReplaceAll(before, "OLD", "NEW")
			for b.Loop() {
				b.StopTimer()
				p := newPane(b, 120, 50)
				p.Remember(textFile(sample.name, before))
				for queue := []tea.Cmd{p.Show(textFile(sample.name, after))}; !p.newest.ready(); {
					queue = p.step(queue)
				}
				p.newest.stop()
				b.StartTimer()
				for queue := []tea.Cmd{p.Do(keys.ShowDiff)}; !p.past.ready(); {
					queue = p.step(queue)
				}
			}
		})
	}
}
