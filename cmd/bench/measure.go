package main

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// benchCase is one row of a table.
type benchCase struct {
	group, name, target string
	// prepare makes the inputs. It says what the work is and who does it, mcpview first.
	prepare func(*runner) (work string, programs []program)
}

// program is one of the programs that a case compares.
type program struct {
	name string
	// run does the work once, and checks that it was done. It is nil for a program that is not installed.
	// Watching memory disturbs the timing, so only the first run is asked to.
	run func(watchMemory bool) (sample, error)
	// mustWork is set for mcpview, whose failure makes the benchmark fail.
	mustWork bool
}

// sample is what one or more runs measured.
type sample struct {
	times []time.Duration
	// peak is resident bytes, or 0 if unknown.
	peak int64
	note string
}

// result is a program's runs, pooled.
type result struct {
	name string
	sample
	err error
}

type row struct {
	work    string
	results []result
}

// measure has the programs take turns, so that noise falls on all of them alike.
func (r *runner) measure(c benchCase, runs int) (row, error) {
	defer r.endCase()
	work, programs := c.prepare(r)
	if r.err != nil {
		return row{work: work}, r.err
	}
	programs = slices.DeleteFunc(programs, func(c program) bool { return c.run == nil })
	results := make([]result, len(programs))
	var failures []error
	for round := 0; round <= runs && r.ctx.Err() == nil; round++ {
		for i, p := range programs {
			total := &results[i]
			if total.err != nil {
				continue
			}
			got, err := p.run(round == 0)
			total.name, total.err, total.note = p.name, err, got.note
			total.peak = max(total.peak, got.peak)
			if round > 0 {
				total.times = append(total.times, got.times...)
			}
			if err != nil && p.mustWork {
				failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
			} else if err != nil {
				r.warn("%s: %s fails: %.300s", c.name, p.name, err)
			}
		}
	}
	return row{work, results}, errors.Join(failures...)
}

func (s sample) median() time.Duration {
	sorted := slices.Sorted(slices.Values(s.times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// p99 is by the nearest rank.
func (s sample) p99() time.Duration {
	return slices.Sorted(slices.Values(s.times))[(len(s.times)*99+99)/100-1]
}
