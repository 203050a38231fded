package preview

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
)

func textFile(name, text string) Document {
	doc := file(name, text)
	doc.Reading.Parts[0].Blob = false
	return doc
}

func TestALogThatGrewLooksAsIfItWereRenderedWhole(t *testing.T) {
	pieces := []string{
		"word ", "ERROR ", "\n", "\n", "\r\n", "\u200b", "\ufeff", "é", "\x1b[", "31m", "\x1b[0m", "\x1b[K",
	}
	for name, start := range map[string]string{"plain": "start\n", "coloured": "\x1b[32mstart\n"} {
		t.Run(name, func(t *testing.T) {
			random, text := rand.New(rand.NewPCG(1, 2)), start+strings.Repeat("x", minExtended)+numbered("\n%d", 30)
			grown := newPane(t, 60, 12)
			grown.run(grown.Show(textFile("a.log", text)))
			grown.press(keys.FollowEnd)
			for step := range 80 {
				before := text
				for range 1 + random.IntN(4) {
					text += pieces[random.IntN(min(8+step/5, len(pieces)))]
				}
				grown.run(grown.Show(textFile("a.log", text)))

				whole := newPane(t, 60, 12)
				whole.Remember(textFile("a.log", before))
				whole.run(whole.Show(textFile("a.log", text)))
				whole.press(keys.FollowEnd)
				if !reflect.DeepEqual(grown.View(), whole.View()) || grown.newest.hidden != whole.newest.hidden {
					t.Fatalf("after %q:\n%s\nnot\n%s", text[len(before):], grown.screen(), whole.screen())
				}
			}
		})
	}
}

func TestALineAddedToALogCostsNoCopyOfIt(t *testing.T) {
	log := numbered("\x1b[32mINFO\x1b[0m request %d "+strings.Repeat(".", 1000)+"\n", 3000)
	upTo := func(request int) Document {
		start, _, _ := strings.Cut(log, fmt.Sprint("INFO\x1b[0m request ", request+1))
		return textFile("a.log", start)
	}
	p := newPane(t, 60, 12)
	// Each version comes before the counts of the one before.
	queue := []tea.Cmd{p.Show(upTo(2990))}
	for !p.newest.ready() {
		queue = p.step(queue)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p.run(append(queue, p.Show(upTo(2991)), p.Show(upTo(2992)))...)
	runtime.ReadMemStats(&after)
	p.press(keys.ToggleWrap, keys.Bottom).shows("2991  INFO request 2991", "2992+ INFO request 2992")
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(len(log)/2) {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestCodeIsColouredAfterAJumpBeforeThePassFromTheTopArrives(t *testing.T) {
	p := newPane(t, 60, 12).open("a.go", "package a\n"+numbered("\nfunc f%d() {}\n", 100_000))
	queue := []tea.Cmd{p.Do(keys.Bottom)}
	for !strings.Contains(p.styled(p.theme.Function), "f100000") {
		queue = p.step(queue)
	}
	if end := len(p.newest.source); p.newest.page.Lazy.Reached(end, end) {
		t.Error("the colours waited for the pass from the top")
	}
}
