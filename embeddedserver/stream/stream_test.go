package stream_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
	"github.com/mcpview/mcpview/embeddedserver/stream"
)

const metricsURI = "mcp://stream/metrics/process"

func TestAStreamGrowsAndSaysWhenItDropsItsStart(t *testing.T) {
	log := stream.NewStream("a log", "Output", 20)
	f := servertest.Start(t, stream.New(log))
	s := f.Subscribe(log.URI())
	for _, step := range []struct{ written, want, dropped string }{
		{"one\ncaf\xc3", "one\ncaf", ""},
		{"\xa9\nthree\nfour", "one\ncafé\nthree\nfour", ""},
		{"\n", "café\nthree\nfour\n", `"mcpview/dropped":4`},
		{strings.Repeat("é", 1000) + "x", strings.Repeat("é", 9) + "x", `"mcpview/dropped":2003`},
	} {
		fmt.Fprint(log, step.written)
		s.Await(log.URI())
		part := f.Part(log.URI())
		if meta := string(part.Meta); part.Data != step.want || part.Blob || !strings.Contains(meta, step.dropped) ||
			strings.Contains(meta, "dropped") != (step.dropped != "") {
			t.Errorf("read %q with %s, want %q", part.Data, meta, step.want)
		}
	}
	if got := servertest.List(t, f.Conn)[0].Description; !strings.Contains(got, "dropped") {
		t.Errorf("listed as %q", got)
	}
	f.WantRefusal("mcp://stream/other", "not-found")
}

func TestAWholeStreamIsAllOrAnError(t *testing.T) {
	fill := func(name, text string, err error) *stream.Stream {
		s := stream.NewStream(name, "", 10)
		go s.Fill(func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), err })
		return s
	}
	fits, overflows := fill("fits", `{"a": 123}`, nil), fill("overflows", strings.Repeat("x", 1<<20), nil)
	failed := fill("failed", "", io.ErrClosedPipe)
	provider := stream.New(fits, overflows, failed)
	provider.Whole = true
	f := servertest.Start(t, provider)
	if part := f.Part(fits.URI()); part.Data != `{"a": 123}` || part.MIMEType != "application/json" {
		t.Errorf("read %+v", part)
	}
	f.WantRefusal(overflows.URI(), "too-large")
	f.WantRefusal(failed.URI(), "io")
}

// synctest would fail if the ticker outlived its subscribers.
func TestMetricsAreFreshAndAnnouncedEachSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := servertest.Start(t, stream.New())
		f.Subscribe(metricsURI).Leave()
		s := f.Subscribe(metricsURI)
		time.Sleep(time.Millisecond)
		for want := 1.0; want <= 3; want++ {
			s.Await(metricsURI)
			got := servertest.Decode[map[string]any](t, f.Part(metricsURI).Data)
			if got["uptimeSeconds"] != want {
				t.Errorf("got %v after %v s", got, want)
			}
		}
	})
}

func TestEndlessInputIsRefusedAtTheLimit(t *testing.T) {
	endless := stream.NewStream("endless", "", 10)
	provider := stream.New(endless)
	provider.Whole = true
	f := servertest.Start(t, provider)
	fmt.Fprint(endless, "eleven byte")
	f.WantRefusal(endless.URI(), "too-large")
	if uris := f.URIs(); len(uris) != 1 {
		t.Errorf("listed %q", uris)
	}
}
