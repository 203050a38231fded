package search

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestSmartCaseCountsOnlyCapitalsThatStandForThemselves(t *testing.T) {
	for query, want := range map[string]bool{
		`needle`: true, `Needle`: false, `needle\s\S`: true, `\Aneedle\W\D`: true, `needl\pL\P{Greek}`: true,
		`(?P<Word>needle)`: true, `(?U)needle`: true, `\x6Eeedle`: true, `[N]eedle`: false, `\QNeedle\E`: false,
		`émile`: true, `Émile`: false,
	} {
		matcher, err := Regexp(query, SmartCase)
		if err != nil || (matcher.Find("NEEDLE in ÉMILE", 1) != nil) != want {
			t.Errorf("%s: want a match to be %v; error %v", query, want, err)
		}
	}
	if literal, _ := Literal(`c:\Users`, SmartCase); literal.Find(`C:\USERS`, 1) != nil {
		t.Error("in plain text, a capital after a backslash did not count")
	}
}

func FuzzShortcutsFindWhatTheRegexpDoes(f *testing.F) {
	f.Add(`(?i)task_é`, "TAſK_É")
	f.Add(`(?i)task`, "İ TAſK task")
	f.Add(`(?i)aa`, "aAAa a")
	f.Add(`a(bc)+|d`, "d")
	f.Add(`x\x{FFFD}y?z`, "x\xffz")
	f.Add(`(?i)@\[`, "@[")
	f.Add(``, "ab")
	f.Fuzz(func(t *testing.T, query, line string) {
		matcher, err := Regexp(query, MatchCase)
		if err != nil {
			return
		}
		got, want := matcher.Find(line, 5), matcher.pattern.FindAllStringIndex(line, 5)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q in %q: got %v, want %v", query, line, got, want)
		}
	})
}

type fakeSource struct {
	uri   string
	size  int64
	pages map[string]Page
	reads *atomic.Int32
}

func (s fakeSource) FirstPage() (string, int64) { return s.uri, s.size }

func (s fakeSource) ReadPage(_ context.Context, uri string) (Page, error) {
	if s.reads != nil {
		s.reads.Add(1)
	}
	page, ok := s.pages[uri]
	if !ok {
		return page, errors.New("gone")
	}
	return page, nil
}

func queryFor(t *testing.T, text string) Query {
	matcher, err := Regexp(text, SmartCase)
	if err != nil {
		t.Fatal(err)
	}
	return Query{Matcher: matcher}
}

func TestLinesAreCountedThroughParts(t *testing.T) {
	source := fakeSource{uri: "a", pages: map[string]Page{"a": {Parts: []string{"one\r\ntwo\r\n", "", "2 TWO"}}}}
	got := slices.Collect(Run(t.Context(), queryFor(t, "two$"), slices.Values([]fakeSource{source})))
	want := []Hit{
		{Line: 2, PartLine: 2, Text: "two", End: 3},
		{Line: 3, Part: 2, PartLine: 1, Text: "2 TWO", Start: 2, End: 5},
	}
	if len(got) != 1 || !slices.Equal(got[0].Hits, want) {
		t.Errorf("got %+v", got)
	}
}

func TestPagesAreFollowedAndGapsReported(t *testing.T) {
	twice := []string{"x\nx"}
	pages := map[string]Page{
		"a": {Next: "a2"}, "a2": {Parts: twice, Next: "a3"}, "a3": {Parts: twice},
		"loop": {Next: "loop2"}, "loop2": {Parts: twice, Next: "loop"},
		"broken": {Next: "broken2"}, "stream": {Parts: twice, Lost: "its start is gone"},
	}
	for starts, want := range map[string]string{
		"a":      "a 0, a2 1, a3 1 last",
		"a a2":   "a 0 last, a2 1, a3 1 last",
		"loop":   "loop 0, loop2 1 skipped last",
		"broken": "broken 0, broken2 0 failed last",
		"stream": "stream 1 skipped last",
	} {
		var sources []fakeSource
		for uri := range strings.FieldsSeq(starts) {
			sources = append(sources, fakeSource{uri: uri, pages: pages})
		}
		query := queryFor(t, "x")
		query.FirstOnly = true
		var got []string
		for result := range Run(t.Context(), query, slices.Values(sources)) {
			text := fmt.Sprint(result.URI, " ", len(result.Hits))
			if result.Skipped != "" {
				text += " skipped"
			}
			if result.Err != nil {
				text += " failed"
			}
			if result.Last {
				text += " last"
			}
			got = append(got, text)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s: got %s, want %s", starts, got, want)
		}
	}
}

func TestHitsStreamAndLargeSourcesWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pages := map[string]Page{"log": {Parts: []string{strings.Repeat("x\n", 10*maxHits)}}}
		var reads atomic.Int32
		sources := slices.Values(slices.Repeat([]fakeSource{{"log", 1 << 30, pages, &reads}}, 8))
		for result := range Run(t.Context(), queryFor(t, "x"), sources) {
			synctest.Wait()
			if len(result.Hits) != maxHits || reads.Load() != 2 {
				t.Errorf("%d hits at once, after %d reads", len(result.Hits), reads.Load())
			}
			break
		}
		hits := 0
		for result := range Run(t.Context(), queryFor(t, "x"), sources) {
			hits += len(result.Hits)
		}
		if hits != 80*maxHits {
			t.Errorf("%d hits", hits)
		}
	})
}
