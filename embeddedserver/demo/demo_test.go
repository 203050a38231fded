package demo_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/check"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/demo"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func start(t *testing.T) *servertest.Fixture {
	providers, err := demo.Providers()
	if err != nil {
		t.Fatal(err)
	}
	return servertest.Start(t, providers...)
}

func TestTheFirstTenSecondsShowEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		before := f.URIs()
		status, log := f.Part(before[0]).Data, f.Part("mcp://stream/flight.log").Data
		time.Sleep(1500 * time.Millisecond)
		if before[0] != slices.Min(before) || f.Part(before[0]).Data == status ||
			len(f.Part("mcp://stream/flight.log").Data) <= len(log) {
			t.Errorf("%s must come first and change, and the log must grow", before[0])
		}
		time.Sleep(8 * time.Second)
		after := f.URIs()
		missingFrom := func(uris []string) func(string) bool {
			return func(uri string) bool { return !slices.Contains(uris, uri) }
		}
		if !slices.ContainsFunc(before, missingFrom(after)) || !slices.ContainsFunc(after, missingFrom(before)) {
			t.Errorf("nothing came and went: %q", after)
		}
		f.WantCompletions(resource.Completion{
			Template: "mcp://atmosphere/{metres}", Argument: "metres", Value: "11",
		}, "11000")
		air := f.Part("mcp://atmosphere/11000").Data
		if !strings.Contains(air, "-56.5") || !strings.Contains(air, "226.3") {
			t.Errorf("the tropopause is %s", air)
		}
	})
}

func TestTheFlightPlanIsADocument(t *testing.T) {
	f := start(t)
	const uri = "mcp://memory/docs/flight-plan.docx"
	reading := &resource.Reading{Parts: []resource.Part{f.Part(uri)}}
	item := bundle.Item{Resource: resource.Resource{URI: uri}}
	masked, err := bundle.Mask(t.Context(), item, reading, bundle.Options{})
	if err != nil || !strings.Contains(masked.Sections[0].Text, "# Flight plan") {
		t.Errorf("its text is %+v, %v", masked, err)
	}
}

func TestAWholeFlightStaysCorrectAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		time.Sleep(12*time.Minute + time.Millisecond)
		log := f.Part("mcp://stream/flight.log").Data
		if !strings.Contains(log, "burst") || !strings.Contains(log, "landed") || strings.Contains(log, "ERROR") {
			t.Errorf("the log is %s", log)
		}
		report, err := check.Run(t.Context(), f.Conn, check.Options{All: true})
		isFault := func(finding check.Finding) bool { return finding.Severity != resource.SeverityInfo }
		if err != nil || slices.ContainsFunc(report.Findings, isFault) || report.Resources > 13 {
			t.Errorf("check gave %+v, %v", report, err)
		}
	})
}
