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
	// maxURIs bounds the resources whose deviations are remembered one by one.
	maxURIs = 10_000
)

// List holds the deviations of one connection. It is safe for concurrent use.
type List struct {
	log *wirelog.Writer

	mu      sync.Mutex
	entries []resource.Deviation
	index   map[key]int
	// byURI has the indexes of the entries that each resource has shown.
	byURI map[string][]int
	// each is nil until RecordEach is called.
	each map[occurrence]resource.Deviation
}

type key struct {
	kind   *Kind
	aspect string
}

// NewList returns a List that also writes each new deviation to log.
func NewList(log *wirelog.Writer) *List {
	return &List{log: log, index: map[key]int{}, byURI: map[string][]int{}}
}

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
	if l.each != nil {
		l.addToEach(kind, uri, aspect, words)
	}
	if i, known := l.index[key{kind, aspect}]; known {
		l.entries[i].Count++
		l.noteURI(uri, i)
		return
	}
	if len(l.entries) == maxDeviations {
		return
	}
	detail := l.detail(aspect, words)
	l.index[key{kind, strings.Clone(aspect)}] = len(l.entries)
	l.noteURI(uri, len(l.entries))
	l.entries = append(l.entries, kind.deviation(uri, detail))
	l.log.Write(wirelog.Entry{Kind: wirelog.Deviation, Method: kind.code, Text: strings.TrimSpace(detail + " " + uri)})
}

func (l *List) detail(aspect string, words []string) string {
	return l.log.Excerpt(strings.TrimSpace(aspect+" "+strings.Join(words, " ")), maxDetail)
}

func (l *List) noteURI(uri string, entry int) {
	if uri != "" && len(l.byURI) < maxURIs && !slices.Contains(l.byURI[uri], entry) {
		uri = strings.Clone(uri)
		l.byURI[uri] = append(l.byURI[uri], entry)
	}
}

// Of returns the deviations that one resource has shown. Each Detail is that of the first resource with the fault.
func (l *List) Of(uri string) (found []resource.Deviation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, i := range l.byURI[uri] {
		found = append(found, l.entries[i])
	}
	return found
}

// Refused records that a server lacks a method which its capabilities declare.
func (l *List) Refused(uri, method string) {
	l.Add(RefusedCapability, uri, method, "is refused, although its capability is declared")
}
