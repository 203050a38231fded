package tui

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client/mcptest"
)

// waitRows waits for rows of the tree that follow each other. A space in one stands for any number.
func (d *driver) waitRows(rows ...string) *driver {
	d.t.Helper()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(rows, "\x00")), " ", " *")
	wanted := regexp.MustCompile(strings.ReplaceAll(pattern, "\x00", ".*\n.{0,12}"))
	d.until(strings.Join(rows, ", "), func() bool { return wanted.MatchString(d.screen()) })
	return d
}

func words(count int) string { return strings.Repeat(" word", count) }

func putWords(server *mcptest.Server) {
	server.Put("demo://r/a/one", words(1))
	server.Put("demo://r/b/ten", words(10))
	server.Put("demo://r/b/twenty", words(20))
	server.Put("demo://r/five", words(5))
}

func TestAnExternalServerIsCountedOnlyAfterAYesAndAsOftenAsWasSaid(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putWords(server)
		d := driveWith(t, Options{Manual: true}, server).wait("4 resources")
		wantReads := func(want int) {
			t.Helper()
			d.Pass(time.Minute)
			if got := server.Count("resources/read"); got != want {
				t.Fatalf("%d reads, not %d", got, want)
			}
		}
		d.press("t").wait("takes 4 reads from a").press("n").wait("Resources")
		wantReads(0)
		d.press("t", "y").wait("Tokens · 36").waitRows("b 30 ━", "twenty 20", "ten 10", "five 5", "a 1", "one 1")
		wantReads(4)

		server.Put("demo://r/b/later", words(7))
		d.wait("Tokens · ≥36 · 1 not read").waitRows("b ≥30").waitRows("later ?")
		wantReads(4)
		d.press("t").wait("Resources").press("t").wait("takes 1 read from a").press("y").wait("Tokens · 43")
		wantReads(5)
	})
}

func TestAListShowsWhatItsRowsCostTogether(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putWords(server)
		d := driveWith(t, Options{Manual: true}, server).wait("4 resources").press("t", "y").wait("Tokens · 36")
		d.press("`").waitRows("b/twenty 20", "b/ten 10", "five 5", "a/one 1")
		d.press("/", "b", "/").wait("2 of 4 · 30")
	})
}

func TestAFolderShowsHowMuchOfItIsMarked(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putWords(server)
		d := drive(t, server).wait("4 resources")
		d.press("space").waitRows("• ▾ demo://r", "✓ ▾ a", "✓ one").lacks("•  ▾ b")
		d.press("j", "space").waitRows("• ▾ b", "✓ ten")
		d.press("space", "space").waitRows("✓ ▾ demo://r").waitRows("✓ ▾ b")
		server.Put("demo://r/b/later", "x")
		d.waitRows("• ▾ demo://r").waitRows("• ▾ b")
	})
}
