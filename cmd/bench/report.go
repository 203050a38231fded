package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

// report prints a table for each group, a row as soon as it is measured.
type report struct {
	out   io.Writer
	group string
}

// enoughForP99 is the least number of times of which a percentile is shown.
const enoughForP99 = 50

func (r *report) begin(runs, shrink int) {
	fmt.Fprintf(r.out, "Medians of %s on %s/%s with %s, %s. "+
		"Memory is the peak resident size, without child processes.\n",
		content.Count(runs, "run"), runtime.GOOS, runtime.GOARCH,
		content.Count(runtime.NumCPU(), "core"), runtime.Version())
	if shrink > 1 {
		fmt.Fprintf(r.out, "The inputs are shrunk %d times, so the targets do not apply.\n", shrink)
	}
}

func (r *report) add(c benchCase, row row) {
	if c.group != r.group {
		r.group = c.group
		titles := []string{"Case", "Work", "mcpview", "Beside it (its time over mcpview's)", "Target"}
		if c.group == wideGroup {
			titles = []string{"Case", "Work", "Time", "Ten times the input", "Growth"}
		}
		fmt.Fprintf(r.out, "\n| %s |\n%s|\n", strings.Join(titles, " | "), strings.Repeat("|---", len(titles)))
	}
	own, beside, last := "fails", []string{}, c.target
	for i, result := range row.results {
		switch times := ratio(result, row.results[0]); {
		case i == 0:
			own = result.String()
		case c.group == wideGroup:
			beside, last = append(beside, result.String()), times
		case times == "":
			beside = append(beside, result.name+": "+result.String())
		default:
			beside = append(beside, fmt.Sprintf("%s: %s (**%s**)", result.name, result, times))
		}
	}
	work := strings.ReplaceAll(row.work, "|", `\|`)
	fmt.Fprintf(r.out, "| %s | %s | %s | %s | %s |\n", c.name, work, own, strings.Join(beside, "<br>"), last)
}

func ratio(over, under result) string {
	if over.err != nil || under.err != nil || len(over.times) == 0 || len(under.times) == 0 {
		return ""
	}
	times := float64(over.median()) / float64(under.median())
	if times < 1 {
		return fmt.Sprintf("%.2fx", times)
	}
	return fmt.Sprintf("%.1fx", times)
}

func (r result) String() string {
	if r.err != nil {
		return "fails"
	}
	var facts []string
	if len(r.times) > 0 {
		facts = append(facts, milliseconds(r.median()))
	}
	if len(r.times) >= enoughForP99 {
		facts = append(facts, "p99 "+milliseconds(r.p99()))
	}
	if r.note != "" {
		facts = append(facts, r.note)
	}
	if r.peak > 0 {
		facts = append(facts, content.Size(r.peak))
	}
	return strings.Join(facts, ", ")
}

func milliseconds(d time.Duration) string {
	if d < 20*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return content.Number(d.Round(time.Millisecond).Milliseconds()) + " ms"
}
