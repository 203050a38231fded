package stream

import (
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// metricsURI is computed at each read.
const metricsURI = root + "/metrics/process"

var metricsEntry = resource.Resource{
	URI: metricsURI, Name: "process", Description: "The serving process, measured at each read",
	MIMEType: "application/json", Size: resource.UnknownSize,
}

type processMetrics struct {
	Time          resource.Timestamp `json:"time"`
	PID           int                `json:"pid"`
	UptimeSeconds float64            `json:"uptimeSeconds"`
	Goroutines    int                `json:"goroutines"`
	HeapBytes     uint64             `json:"heapBytes"`
	MappedBytes   uint64             `json:"mappedBytes"`
	Collections   uint64             `json:"garbageCollections"`
	Processors    int                `json:"processors"`
}

func readMetrics(started time.Time) (embeddedserver.Content, error) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/total:bytes"},
		{Name: "/gc/cycles/total:gc-cycles"},
	}
	metrics.Read(samples)
	now := time.Now()
	data, err := json.Marshal(processMetrics{
		Time:          resource.NewTimestamp(now),
		PID:           os.Getpid(),
		UptimeSeconds: float64(now.Sub(started).Milliseconds()) / 1000,
		Goroutines:    runtime.NumGoroutine(),
		Processors:    runtime.GOMAXPROCS(0),
		HeapBytes:     samples[0].Value.Uint64(),
		MappedBytes:   samples[1].Value.Uint64(),
		Collections:   samples[2].Value.Uint64(),
	}, jsontext.WithIndent("  "))
	meta := resource.Meta{Updated: resource.NewTimestamp(now)}
	return embeddedserver.Content{Data: append(data, '\n'), MIMEType: metricsEntry.MIMEType, Meta: meta}, err
}
