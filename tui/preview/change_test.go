package preview

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
)

func TestUpdateKeepsThePlaceAndMarksChanges(t *testing.T) {
	text := numbered("row %d\n", 100)
	p := newPane(t, 40, 10).open("a.txt", text).enter(keys.GoToLine, "50")
	p.open(
		"a.txt", strings.NewReplacer(
			"row 47\n", "row 47!\n", "row 49\n", "", "row 52\n", "row 52\nnew\n",
		).Replace(text),
	)
	p.shows(" 46  row 46", " 47┃ row 47!", " 49▔ row 50", "▌ 50  row 51", " 52+ new")
	p.open("b.txt", "other").shows("other").open("a.txt", text).shows("▌ 50  row 50")
}

func TestChangesAreMarkedInRenderedViews(t *testing.T) {
	newPane(t, 40, 10).open("a.json", `{"a":1,"b":2}`).open("a.json", `{"a":1,"b":3}`).shows(`2    "a"`, `3┃   "b": 3`)
	newPane(t, 40, 10).open("a.csv", "k,v\na,1\nb,2\n").open("a.csv", "k,v\na,1\nb,2000\n").shows("1  a", "2┃ b")
}

func TestDiff(t *testing.T) {
	p := newPane(t, 60, 12).open("a.json", `{"note":"the red fox ran home","n":1}`)
	p.press(keys.ShowDiff).refused("no earlier version")
	p.open("a.json", `{"note":"the blue fox went home","n":1}`).press(keys.ShowDiff)
	p.shows("[Diff · +1 −1]", `-   "note": "the red fox ran home",`, `2  +   "note"`, "Version 1 → 2 of 2")
	if words := p.styled(p.theme.AddedWord); words != "red|ran|blue|went" {
		t.Errorf("emphasised %q", words)
	}
	p.open("a.json", `{"note":"the blue fox went home","n":2}`).shows(`+   "n": 2`).lacks("red")
	if !p.Back() {
		t.Fatal("there was no diff to leave")
	}
	p.shows("[JSON]", `3┃   "n": 2`)
}

func TestSteppingThroughVersions(t *testing.T) {
	p := newPane(t, 60, 8).open("a.txt", "first").open("a.txt", "second").open("a.txt", "second")
	p.Remember(file("b.txt", "elsewhere"))
	p.open("a.txt", "third").press(keys.OlderVersion).shows("second", "Version 2 of 3")
	p.open("a.txt", "fourth").shows("second", "Version 2 of 4").press(keys.OlderVersion)
	if p.shows("first").Part().Data != "first" || p.Versions(file("b.txt", "").Key) != 1 {
		t.Errorf("part = %+v", p.Part())
	}
	p.press(keys.SelectLines, keys.MarkLines).refused("newest version")
	p.press(keys.OlderVersion).refused("no earlier version")
	p.press(keys.NewerVersion, keys.NewerVersion, keys.NewerVersion).shows("fourth").lacks("Version")
}

func TestFollowing(t *testing.T) {
	p := newPane(t, 40, 6).open("a.log", numbered("row %d\n", 50)).press(keys.FollowEnd).shows("row 50", "following")
	p.open("a.log", numbered("row %d\n", 70)).shows("70+ row 70").run(p.Scroll(-1))
	p.open("a.log", numbered("row %d\n", 90)).shows("row 69", "paused").lacks("row 90")
	p.press(keys.Bottom).open("a.log", numbered("row %d\n", 95)).shows("row 95").lacks("paused")
}

func TestDeletedResourceKeepsItsContent(t *testing.T) {
	p, doc := newPane(t, 70, 6).open("a.txt", "last words"), file("a.txt", "")
	doc.Reading, doc.Deleted = nil, true
	p.run(p.Show(doc))
	p.shows("was deleted", "last words").open("a.txt", "back").lacks("deleted")
}

func TestTheLastOfABurstIsShown(t *testing.T) {
	p := newPane(t, 40, 6)
	var queue []tea.Cmd
	for i := range 20 {
		queue = append(
			queue, p.Show(file("other.txt", "other")), p.Show(file("a.txt", fmt.Sprint("a", i))),
			p.Show(file("a.txt", fmt.Sprint("b", i))),
		)
	}
	p.run(queue...)
	p.shows("b19")
}

func TestAWideRaggedTableIsNotJoinedToMarkItsChanges(t *testing.T) {
	table := strings.Repeat(strings.Repeat("w", 40)+",", 400) + "a\n" + strings.Repeat("x,y\n", 6000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	newPane(t, 40, 10).open("a.csv", table).open("a.csv", table+"z,y\n")
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 100 {
		t.Errorf("it took %d MB", allocated)
	}
}

func TestASaveInPlaceIsOneChange(t *testing.T) {
	p := newPane(t, 60, 8).open("a.txt", "same\nold\n").open("a.txt", "").open("a.txt", "same\nnew\n")
	p.shows("1  same", "2┃ new").press(keys.ShowDiff).shows("[Diff · +1 −1]", "Version 1 → 2 of 2")
}
