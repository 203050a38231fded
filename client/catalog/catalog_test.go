package catalog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/natural"
)

func named(uris ...string) []resource.Resource {
	resources := make([]resource.Resource, len(uris))
	for i, uri := range uris {
		resources[i] = resource.Resource{URI: uri, Size: resource.UnknownSize}
	}
	return resources
}

func source(resources []resource.Resource) Source {
	tree := NewTree()
	tree.Add(resources)
	return Source{Name: "docs", Tree: tree}
}

func outline(layout *Layout) string {
	var out strings.Builder
	for i, row := range layout.Rows {
		label, note := layout.Label(i)
		out.WriteString("\n" + strings.Repeat("  ", layout.Depth(i)) + strings.TrimSpace(label+" "+note))
		if row.Group != nil {
			fmt.Fprintf(&out, " [%d]", row.Group.Count)
		}
		if row.Group != nil && row.Entry != nil {
			out.WriteString(" and a resource")
		}
	}
	return out.String()
}

func wantOutline(t *testing.T, layout *Layout, want string) {
	t.Helper()
	if got := outline(layout); got != want {
		t.Errorf("the tree is%s\n\nwant%s", got, want)
	}
}

func TestFoldersComeFirstInNaturalOrderWithChainsJoined(t *testing.T) {
	wantOutline(t, NewLayout(source(named(
		"file:///p/README.md", "file:///p/docs/guides/10.md", "file:///p/docs/guides/9.md", "file:///p/a%20b.txt",
		"file:///p/Config/app.json", "file:///p/README.md",
	))), `
file:///p [5]
  Config [1]
    app.json
  docs/guides [2]
    9.md
    10.md
  a b.txt
  README.md`)
}

func TestOddURIsHaveAPlace(t *testing.T) {
	wantOutline(t, NewLayout(source(named(
		"/guides/style", "embedded:info", "file://", "db://main/users", "db://main/users/", "db://main/users/7",
		"mcp://api/now?path=a/b", "plain",
	))), `
/guides [1]
  style
db://main [3]
  users [1] and a resource
    7
  users/
embedded: [1]
  info
mcp://api [1]
  now?path=a/b
file://
plain`)
}

func TestRowsWithOneTitleAreToldApart(t *testing.T) {
	wantOutline(t, NewLayout(source([]resource.Resource{
		{URI: "drive:///b2", Name: "n", Title: "Notes"}, {URI: "drive:///a1", Name: "Notes"},
		{URI: "drive:///c3", Name: "Budget"},
	})), `
drive:/// [3]
  Budget
  Notes a1
  Notes b2`)
}

func TestSeveralServersHaveARootEach(t *testing.T) {
	tools := Source{Name: "tools", Tree: NewTree(), Tools: []resource.Tool{{Name: "echo"}}}
	layout := NewLayout(source(named("a://x")), tools)
	wantOutline(t, layout, `
docs [1]
  a:// [1]
    x
tools [1]
  Tools [1]
    echo`)
	if i, found := layout.Find(Key{"tools", Tool, "echo"}); !found || layout.Tool(i).Name != "echo" {
		t.Errorf("the tool is not found by its key")
	}
}

func TestExtraResourcesLeaveNoTrace(t *testing.T) {
	docs := source(named("db://main/users", "db://main/orders"))
	before := outline(NewLayout(docs))
	guests := named("db://main/users/7", "db://main/orders", "other://a/b", "db://main")
	for i := range guests {
		docs.Extra = append(docs.Extra, &guests[i])
	}
	with := NewLayout(docs)
	if with.Items != 5 || with.Resources != 2 {
		t.Errorf("%d items, %d of them listed, want 5 and 2:%s", with.Items, with.Resources, outline(with))
	}
	docs.Extra = nil
	wantOutline(t, NewLayout(docs), before)
}

func wantEachOnce(t *testing.T, layout *Layout, uris []string) {
	t.Helper()
	uris = slices.Compact(slices.Sorted(slices.Values(uris)))
	for _, uri := range uris {
		i, found := layout.Find(Key{"docs", Resource, uri})
		if !found {
			t.Fatalf("%q has no row in%s", uri, outline(layout))
		}
		if layout.Depth(i) > maxDepth+2 || uri != "" && layout.Path(i) == "" {
			t.Fatalf("%q is at depth %d with the path %q", uri, layout.Depth(i), layout.Path(i))
		}
	}
	if layout.Items != len(uris) {
		t.Fatalf("%d items for %d URIs:%s", layout.Items, len(uris), outline(layout))
	}
}

func TestEveryURIHasOneRowHoweverThePagesFall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "B", "/", "/", "://", ":", "?", "#", "%2F", "1", "é"}
	for range 300 {
		docs, uris := source(nil), []string(nil)
		for range 40 {
			uri := ""
			for range random.IntN(6) {
				uri += pieces[random.IntN(len(pieces))]
			}
			if page := named(uri); random.IntN(4) == 0 {
				visit := docs
				visit.Extra = []*resource.Resource{&page[0]}
				wantEachOnce(t, NewLayout(visit), append(slices.Clone(uris), uri))
			} else {
				uris = append(uris, uri)
				docs.Tree.Add(page)
			}
		}
		wantEachOnce(t, NewLayout(docs), uris)
	}
}

func FuzzURISplitting(f *testing.F) {
	f.Add("file:///a/b", "file:///a")
	f.Add("x:"+strings.Repeat("a/", 10*maxDepth), "x:"+strings.Repeat("a/", maxDepth-1))
	f.Fuzz(func(t *testing.T, a, b string) {
		wantEachOnce(t, NewLayout(source(named(a, b))), []string{a, b})
		if x, y := natural.Compare(a, b), natural.Compare(b, a); (x < 0) != (y > 0) || (x == 0) != (a == b) {
			t.Errorf("%q and %q compare as %d and %d", a, b, x, y)
		}
	})
}

func selected(t testing.TB, layout *Layout, filter string, order Order) *List {
	t.Helper()
	query, err := ParseQuery(filter)
	if err != nil {
		t.Fatal(err)
	}
	lists := slices.Collect(layout.Select(t.Context(), query, order))
	return lists[len(lists)-1]
}

func TestFilterAndOrder(t *testing.T) {
	hoursAgo := func(n time.Duration) int64 { return time.Now().Add(-n * time.Hour).UnixNano() }
	layout := NewLayout(source([]resource.Resource{
		{
			URI: "file:///home/p/cmd/main.go", Size: 2000, MIMEType: "text/x-go",
			Annotations: resource.Annotations{ModifiedNanos: hoursAgo(1)},
		},
		{
			URI: "file:///home/p/docs/domain.md", Size: 50_000, MIMEType: "text/markdown",
			Annotations: resource.Annotations{ModifiedNanos: hoursAgo(50), Audience: resource.ForUser},
		},
		{
			URI: "file:///home/p/caf%C3%A9.json", Size: 10, MIMEType: "application/json",
			Annotations: resource.Annotations{Priority: 0.7, HasPriority: true},
		},
	}))
	const main, domain, cafe = "cmd/main.go", "docs/domain.md", "café.json"
	for _, c := range []struct {
		filter string
		order  Order
		want   []string
	}{
		{"main", ByName, []string{main, domain}},
		{"Main", ByName, nil},
		{"home", ByName, nil},
		{"cafe", ByName, []string{cafe}},
		{"main !^docs", ByName, []string{main}},
		{".md$", ByName, []string{domain}},
		{"^file:///home/p/cmd", ByName, []string{"file:///home/p/" + main}},
		{"size>1k size<=2KB", ByName, []string{main}},
		{"size>", ByName, []string{main, domain, cafe}},
		{"age<2d", ByName, []string{main}},
		{"priority>=0.7", ByName, []string{cafe}},
		{"mime:JSON", ByName, []string{cafe}},
		{"!audience:assistant", ByName, []string{domain}},
		{"*.md", ByName, []string{domain}},
		{"*.MD", ByName, nil},
		{"!*.{md,go}", ByName, []string{cafe}},
		{"*.{md", ByName, []string{main, domain, cafe}},
		{"cmd/*", ByName, []string{main}},
		{"md/*", ByName, nil},
		{"**/café.*", ByName, []string{cafe}},
		{"file://**/docs/*.md", ByName, []string{"file:///home/p/" + domain}},
		{"ma?n.go size<3k", ByName, []string{main}},
		{"mime:text/*", ByName, []string{main, domain}},
		{"", BySize, []string{domain, main, cafe}},
		{"", ByTime, []string{main, domain, cafe}},
		{"", ByPriority, []string{cafe, main, domain}},
		{"", ByAudience, []string{domain, main, cafe}},
		{"", ByType, []string{cafe, domain, main}},
	} {
		var got []string
		list := selected(t, layout, c.filter, c.order)
		for _, i := range list.Rows {
			got = append(got, list.Path(int(i)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q by %v gives %q, want %q", c.filter, c.order, got, c.want)
		}
	}
	if got := selected(
		t, layout, "mgo 'cmd", ByName,
	).Query.Positions(main); !slices.Equal(got, []int{0, 1, 2, 4, 9, 10}) {
		t.Errorf("matched at %v", got)
	}
	if _, err := ParseQuery("size>big"); err == nil || !strings.Contains(err.Error(), "size>10k") {
		t.Errorf("a senseless size gives %v, want an example", err)
	}
}

func many(n int) []resource.Resource {
	resources := make([]resource.Resource, n)
	for i := range resources {
		name := fmt.Sprintf("item%07d.json", i)
		resources[i] = resource.Resource{
			URI: fmt.Sprintf("load://repo/pkg%04d/mod%02d/%s", i/1000, i/50%20, name), Name: name,
		}
	}
	return resources
}

func BenchmarkLay100000(b *testing.B) {
	resources := many(100_000)
	for b.Loop() {
		NewLayout(source(resources))
	}
}

func BenchmarkFilter1000000(b *testing.B) {
	layout := NewLayout(source(many(1_000_000)))
	for _, filter := range []string{"item0654321", "json", "*4321.json", "mod03/*.json", "mod03/**"} {
		b.Run(filter, func(b *testing.B) {
			for b.Loop() {
				selected(b, layout, filter, ByName)
			}
		})
	}
}
