// Package deviation records the faults of a server that the client forgave, for the log and for mcpview check.
package deviation

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
)

const (
	maxDeviations = 500
	maxDetail     = 300
)

// List holds the deviations of one connection. It is safe for concurrent use.
type List struct {
	log *wirelog.Writer

	mu      sync.Mutex
	entries []resource.Deviation
	index   map[key]int
}

type key struct {
	kind   *Kind
	aspect string
}

// NewList returns a List that also writes each new deviation to log.
func NewList(log *wirelog.Writer) *List { return &List{log: log, index: map[key]int{}} }

// All returns a copy, in the order of first appearance.
func (l *List) All() []resource.Deviation {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}

// Add records a fault once for each aspect, such as a field or a method, and after that only counts it. The aspect
// and the words make a sentence. They are passed apart because a million entries may have the same fault.
func (l *List) Add(kind *Kind, uri, aspect string, words ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i, known := l.index[key{kind, aspect}]; known {
		l.entries[i].Count++
		return
	}
	if len(l.entries) == maxDeviations {
		return
	}
	detail := l.log.Excerpt(strings.TrimSpace(aspect+" "+strings.Join(words, " ")), maxDetail)
	l.index[key{kind, strings.Clone(aspect)}] = len(l.entries)
	l.entries = append(l.entries, resource.Deviation{
		Code: kind.code, Severity: kind.severity, URI: strings.Clone(uri), Detail: detail, Remedy: kind.remedy,
		Count: 1,
	})
	l.log.Write(wirelog.Entry{Kind: wirelog.Deviation, Method: kind.code, Text: strings.TrimSpace(detail + " " + uri)})
}

// Refused records that a server lacks a method which its capabilities declare.
func (l *List) Refused(uri, method string) {
	l.Add(RefusedCapability, uri, method, "is refused, although its capability is declared")
}
