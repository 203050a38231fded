package check

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func run(t *testing.T, server *mcptest.Server, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), server.Connect(client.Options{MaxMessage: 1 << 20}), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// faults are the codes of a report's errors and warnings.
func faults(report *Report) (codes []string) {
	for _, finding := range report.Findings {
		if finding.Severity != SeverityInfo {
			codes = append(codes, finding.Code)
		}
	}
	return slices.Compact(codes)
}

func TestASoundServerHasNoFaultsAndNoToolIsCalled(t *testing.T) {
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a.txt", "hello")
		server.PutDocument(mcptest.Document{
			URI: "demo://b.gif", Name: "b", MIMEType: "image/gif", Blob: []byte("GIF89a\x01\x00"),
			Extra: []byte(`{"size":8}`),
		})
		server.PutTool(mcptest.Tool{Name: "wipe", InputSchema: []byte(`{"type":"object"}`)})
		report := run(t, server, Options{})
		if faults(report) != nil || report.Read != 2 || report.Tools != 1 ||
			report.Largest[0].URI() != "demo://b.gif" || server.Count("tools/call") > 0 {
			t.Errorf("%+v", report)
		}
	})
}

func TestEachFaultIsNamed(t *testing.T) {
	token := "ghp" + "_" + strings.Repeat("a1B2c3", 6)
	document := func(d mcptest.Document) func(*mcptest.Server) {
		d.URI, d.Name = "demo://b", "b"
		return func(s *mcptest.Server) { s.PutDocument(d) }
	}
	answer := func(method string, handler mcptest.Handler) func(*mcptest.Server) {
		return func(s *mcptest.Server) { s.Handle(method, handler) }
	}
	for _, c := range []struct {
		codes, detail string
		spoil         func(*mcptest.Server)
	}{
		{"unreachable", "", (*mcptest.Server).Stop},
		{"list-failed", "boom", answer("resources/list", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "boom"}))},
		{
			"cursor-loop list-failed", `"x"`, answer(
				"resources/list", mcptest.Reply(`{"resources":[{"uri":"demo://a","name":"a"}],"nextCursor":"x"}`),
			),
		},
		{
			"duplicate-uri", "twice", answer(
				"resources/list",
				mcptest.Reply(`{"resources":[{"uri":"demo://a","name":"a"},{"uri":"demo://a","name":"a"}]}`),
			),
		},
		{
			"unreadable", "not found", answer(
				"resources/list", mcptest.Reply(`{"resources":[{"uri":"demo://gone","name":"a"}]}`),
			),
		},
		{
			"unreadable wrong-not-found-code", "-32603",
			answer("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "boom"})),
		},
		{"capability-refused", "subscribe", answer("resources/subscribe", mcptest.Fail(mcptest.ErrNoMethod))},
		{"no-contents", "", answer("resources/read", mcptest.Reply(`{"contents":[]}`))},
		{
			"mime-mismatch", "read as text/html", answer(
				"resources/read", mcptest.Reply(`{"contents":[{"uri":"demo://a","mimeType":"text/html","text":"a"}]}`),
			),
		},
		{
			"invalid-template", "", func(s *mcptest.Server) {
				s.PutTemplate(mcptest.Template{URITemplate: "demo://{a", Name: "a"})
			},
		},
		{"invalid-uri", "no scheme", func(s *mcptest.Server) { s.Put("/a", "") }},
		{
			"size-mismatch", "listed as 9 bytes, but has 2",
			document(mcptest.Document{Text: "é", Extra: []byte(`{"size":9}`)}),
		},
		{
			"mime-mismatch", "looks like image/gif",
			document(mcptest.Document{MIMEType: "image/png", Blob: []byte("GIF89a\x01\x00")}),
		},
		{"mime-mismatch", "not valid JSON", document(mcptest.Document{MIMEType: "application/json", Text: "{'a':1}"})},
		{"text-in-blob", "", document(mcptest.Document{Blob: []byte("plain")})},
		{"too-large", "", document(mcptest.Document{Text: strings.Repeat("a", 2<<20)})},
		{"secret", "GitHub token on line 2", document(mcptest.Document{Text: "\n" + token})},
		{"secret", "in the URI", func(s *mcptest.Server) { s.Put("demo://a?key="+token, "") }},
		{
			"schema-violation", "/n", document(mcptest.Document{
				Text: `{"n":1}`, Extra: []byte(`{"_meta":{"mcpview/schema":{"properties":{"n":{"type":"string"}}}}}`),
			}),
		},
		{"hidden-characters", "in the definition", func(s *mcptest.Server) {
			s.PutTool(mcptest.Tool{Name: "a", InputSchema: []byte(`{"type":"object","description":"a\u202eb"}`)})
		}},
	} {
		t.Run(c.codes, func(t *testing.T) {
			server := mcptest.New(t, mcptest.HTTP)
			server.Put("demo://a", "hello")
			c.spoil(server)
			report := run(t, server, Options{})
			if text := fmt.Sprint(report.Findings); strings.Join(faults(report), " ") != c.codes ||
				!strings.Contains(text, c.detail) || strings.Contains(text, token) {
				t.Error(text)
			}
		})
	}
}

func TestALargeServerIsSampledUnlessAllIsAskedFor(t *testing.T) {
	for _, count := range []int{Sample, 5*Sample + 1} {
		server := mcptest.New(t, mcptest.HTTP)
		for i := range count {
			server.PutDocument(mcptest.Document{
				URI: fmt.Sprintf("demo://%04d", i), Name: "a", Extra: fmt.Appendf(nil, `{"size":%d}`, 1+i%151),
			})
		}
		report := run(t, server, Options{})
		if last := report.Findings[len(report.Findings)-1]; report.Resources != count || report.Read != Sample ||
			len(report.Findings) != maxRepeats+1 || last.Count != Sample-maxRepeats {
			t.Errorf("of %d: read %d, with %d findings, the last %+v", count, report.Read, len(report.Findings), last)
		}
		if report := run(t, server, Options{All: true}); report.Read != count || len(report.Findings) != count {
			t.Errorf("all of %d: read %d, with %d findings", count, report.Read, len(report.Findings))
		}
	}
}

func TestTheSampleSpansTheListingAndHasItsLargest(t *testing.T) {
	var s sample
	for i := range 10_001 {
		s.offer(resource.Resource{URI: fmt.Sprintf("%05d", i), Size: int64(i % 778 / 777 * (20_000 - i))})
	}
	chosen := s.resources()
	if len(chosen) != Sample || chosen[Sample-1].URI < "09900" ||
		!slices.ContainsFunc(chosen, func(r resource.Resource) bool { return r.URI == "00777" }) {
		t.Errorf("%d, ending at %s", len(chosen), chosen[len(chosen)-1].URI)
	}
}

func TestTheLargestAndSlowestAreNamed(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.HTTP, testTheLargestAndSlowestAreNamed)
}

func testTheLargestAndSlowestAreNamed(t *testing.T, server *mcptest.Server) {
	server.Put("demo://large", strings.Repeat("a", notableBytes))
	server.Put("demo://slow", "a")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://slow" {
			time.Sleep(notableTime)
		}
		return r.Default()
	})
	if got := fmt.Sprint(run(t, server, Options{}).Findings); !strings.Contains(got, "largest info demo://large") ||
		!strings.Contains(got, "slowest info demo://slow") {
		t.Error(got)
	}
}

func TestURIs(t *testing.T) {
	for want, uris := range map[*rule][]string{
		nil: {
			"file://", "embedded:info", "file:///C:/a%20b.md", "db://My_Table:x/1?a=b#c", "http://[::1]/a",
			"a+b.c://x/..y",
		},
		invalidURI: {"", "a/b", "a/b:c", "1a://b", "file:///a b", "a://100%", "a://{id}", "C:\\a"},
		fragileURI: {"Blog://a", "https://Example.com/", "a://北京", "a://b/../c", "a://b/."},
	} {
		for _, uri := range uris {
			if got, detail := uriFault(uri); got != want {
				t.Errorf("%q: %v: %s", uri, got, detail)
			}
		}
	}
}

func FuzzJudgeURI(f *testing.F) {
	f.Add("A://u@h/%zz/../?é")
	f.Fuzz(func(t *testing.T, uri string) {
		if r, _ := uriFault(uri); r == nil && (strings.ContainsAny(uri, " \n") || !strings.Contains(uri, ":")) {
			t.Fatalf("%q passed", uri)
		}
	})
}

func TestTheManualHasEveryCode(t *testing.T) {
	var text [3][]byte
	for i, path := range []string{"../../docs/check.md", "rules.go", "../internal/deviation/kinds.go"} {
		var err error
		text[i], err = os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
	}
	codes := regexp.MustCompile(`(?:&rule\{|= fault\(|= warning\()"([^"]+)"`).FindAllSubmatch(
		slices.Concat(text[1], text[2]), -1,
	)
	if len(codes) < 40 {
		t.Fatalf("only %d codes", len(codes))
	}
	for _, code := range codes {
		if !strings.Contains(string(text[0]), "`"+string(code[1])+"`") {
			t.Errorf("docs/check.md lacks %s", code[1])
		}
	}
}

func TestAFrontEndWordsItsOwnAdvice(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	for i := range maxRepeats + 1 {
		server.Put(fmt.Sprint("Demo://", i), "a")
	}
	server.Handle("resources/read", func(*mcptest.Request) (any, error) { return nil, errors.New("broken") })
	report := run(t, server, Options{
		Remedies: map[string]string{"fragile-uri": "Try X."}, HowToListAll: "Y lists them",
		Explain: func(err error) string { return err.Error() + "; try Z" },
	})
	got := fmt.Sprint(report.Findings)
	if !strings.Contains(got, "more of the same; Y lists them Try X.") || !strings.Contains(got, "; try Z") {
		t.Error(got)
	}
}
