package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// urisOf are those of the findings with a code.
func urisOf(report *Report, code string) (uris []string) {
	for _, finding := range report.Findings {
		if finding.Code == code {
			uris = append(uris, finding.URI)
		}
	}
	return uris
}

func TestEachURIHasItsOwnFindingOnceAndInOrder(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	var want []string
	for i := range 40 {
		want = append(want, fmt.Sprintf("demo://%02d", i))
		server.Put(want[i], "a")
	}
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		return mcptest.Object{"contents": []mcptest.Object{{"uri": r.Params.URI, "blob": "AAE"}}}, nil
	})
	server.Handle("tools/list", mcptest.Reply(`{"tools":[{"name":"a"}]}`))
	first, second := run(t, server, Options{}), run(t, server, Options{})
	got := urisOf(first, "non-standard-base64")
	if !slices.Equal(got, want) || !slices.Equal(first.Findings, second.Findings) {
		t.Errorf("%v\n%v", first.Findings, second.Findings)
	}
	if uris := urisOf(first, "invalid-field"); !slices.Equal(uris, []string{"a"}) || server.Count("tools/list") != 2 {
		t.Errorf("%v, after %d listings of tools in two checks", uris, server.Count("tools/list"))
	}
}

func TestGivenURIsAreRead(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.PutDocument(mcptest.Document{URI: "demo://a", Name: "a", Text: "a", Extra: []byte(`{"size":2}`)})
	report := run(t, server, Options{URIs: []string{"demo://z", "demo://a", "demo://z"}})
	if report.Read != 2 || fmt.Sprint(urisOf(report, "unreadable"), urisOf(report, "size-mismatch")) !=
		"[demo://z] [demo://a]" {
		t.Errorf("%+v", report)
	}

	server = mcptest.New(t, mcptest.HTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"tools":{}}` })
	if report := run(t, server, Options{URIs: []string{"demo://a"}}); urisOf(report, "unreadable") == nil {
		t.Errorf("with no resources: %+v", report)
	}
}

func TestWhatOnlyTheWebServesIsNoError(t *testing.T) {
	const listed, given = "https://docs.invalid/a", "https://docs.invalid/b"
	for _, refusal := range []*mcptest.Error{mcptest.ErrNoMethod, {Code: -32603, Message: "Unsupported scheme"}} {
		server := mcptest.New(t, mcptest.HTTP)
		server.Put(listed, "")
		server.Handle("resources/read", mcptest.Fail(refusal))
		if report := run(t, server, Options{}); faults(report) != nil || urisOf(report, "web-only") == nil {
			t.Errorf("%+v", report)
		}
		report := run(t, server, Options{URIs: []string{listed, given}})
		if !slices.Equal(urisOf(report, "unreadable"), []string{given}) {
			t.Errorf("%+v", report)
		}
	}
}

func TestTemplatesAreTriedWithTheServersCompletions(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	for _, template := range []string{"ships://{name}", "ports://{land}/{port}", "crew://{id}", "logs://{day}"} {
		server.PutTemplate(mcptest.Template{URITemplate: template, Name: "a"})
	}
	server.Put("ships://polar%20star", "a")
	server.Handle("completion/complete", func(r *mcptest.Request) (any, error) {
		variable := lenient.Value(r.RawParams).Get("argument", "name").String()
		if variable == "day" {
			return nil, &mcptest.Error{Code: -32602, Message: "only prompts are completed"}
		}
		values := map[string][]string{
			"name": {"polar star", "nordlys", "retired/"}, "land": {"no"}, "port": {"kiel"},
		}[variable]
		return mcptest.Object{"completion": mcptest.Object{"values": values}}, nil
	})
	report := run(t, server, Options{})
	got := fmt.Sprint(urisOf(report, "unreadable"), urisOf(report, "completion-not-found"))
	if got != "[ships://nordlys] [ports://no/kiel]" || report.Untried != 2 || report.Read != 3 ||
		!strings.Contains(report.Findings[0].Detail, "made from ships://{name}") {
		t.Errorf("%+v", report)
	}
}

func TestOnlyTheModernEraRequiresItsFields(t *testing.T) {
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "a")
		server.Put("demo://b", "b")
		server.Handle("tools/list", mcptest.Reply(`{"tools":[]}`))
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			return mcptest.Object{"contents": []mcptest.Object{{"uri": r.Params.URI, "text": "a"}}, "ttlMs": "5"}, nil
		})
		var got, want []string
		for _, finding := range run(t, server, Options{}).Findings {
			if finding.Code == "missing-result-field" {
				got = append(got, finding.Detail)
			}
		}
		if server.Way.Modern() {
			want = []string{
				"the result of resources/read has no valid ttlMs",
				"the result of tools/list has no valid resultType, ttlMs, cacheScope",
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}
