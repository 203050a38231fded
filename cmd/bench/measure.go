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
	prepare func(*lab) (work string, contenders []contender)
}

// contender is one program at work on a case.
type contender struct {
	name string
	// run does the work once, and checks that it was done. It is nil for a rival that is not installed.
	// Watching memory disturbs the timing, so only the first run is asked to.
	run func(watchMemory bool) (sample, error)
	// mustWork is set for mcpview, whose failure is the benchmark's.
	mustWork bool
}

// sample is what one or more runs measured.
type sample struct {
	times []time.Duration
	// peak is resident bytes, or 0 if unknown.
	peak int64
	note string
}

// result is a contender's runs, pooled.
type result struct {
	name string
	sample
	err error
}

type row struct {
	work    string
	results []result
}

// measure has the contenders take turns, so that noise falls on all of them alike.
func (l *lab) measure(c benchCase, runs int) (row, error) {
	defer l.endCase()
	work, contenders := c.prepare(l)
	if l.err != nil {
		return row{work: work}, l.err
	}
	contenders = slices.DeleteFunc(contenders, func(c contender) bool { return c.run == nil })
	results := make([]result, len(contenders))
	var failures []error
	for round := 0; round <= runs && l.ctx.Err() == nil; round++ {
		for i, contender := range contenders {
			r := &results[i]
			if r.err != nil {
				continue
			}
			got, err := contender.run(round == 0)
			r.name, r.err, r.note, r.peak = contender.name, err, got.note, max(r.peak, got.peak)
			if round > 0 {
				r.times = append(r.times, got.times...)
			}
			if err != nil && contender.mustWork {
				failures = append(failures, fmt.Errorf("%s: %w", contender.name, err))
			} else if err != nil {
				l.remark("%s: %s fails: %.300s", c.name, contender.name, err)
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
