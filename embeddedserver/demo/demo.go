// Package demo is live sample data: the flight of an imaginary weather balloon.
//
// It needs no file or network, and changes once a second until its providers are closed.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/memory"
	"github.com/mcpview/mcpview/embeddedserver/stream"
)

//go:embed all:samples
var samples embed.FS

// tick is the real time between two moments of the flight.
const tick = time.Second

// Providers returns the demo's providers. The flight goes on until they are closed.
func Providers() ([]embeddedserver.Provider, error) {
	const logCapacity = 64 << 10
	log := stream.NewStream("flight.log", "A log that grows; f follows its end", logCapacity)
	f := &flight{Store: memory.New(0), log: log}
	if err := errors.Join(f.storeSamples(), f.launch()); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	r := &running{flight: f, stop: stop}
	r.flying.Go(func() {
		defer crash.Guard()
		f.fly(ctx)
	})
	return []embeddedserver.Provider{r, stream.New(f.log), atmosphere{}}, nil
}

// running is the flight's store, with a Close that ends the flight.
type running struct {
	*flight
	stop   context.CancelFunc
	flying sync.WaitGroup
}

func (r *running) Close() error {
	r.stop()
	r.flying.Wait()
	return nil
}

func (f *flight) fly(ctx context.Context) {
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			f.advance()
			if err := f.publish(); err != nil {
				fmt.Fprintf(f.log, "%s ERROR %v\n", f.clock(), err)
			}
		}
	}
}

func (f *flight) storeSamples() error {
	picture, err := horizon()
	errs := []error{
		err, f.Set(memory.Item{
			Namespace: "camera", Key: "horizon.png", Data: picture, MIMEType: "image/png",
			Description: "Sunrise from the stratosphere",
		}),
	}
	plan, err := flightPlan()
	errs = append(errs, err, f.Set(memory.Item{
		Namespace: "docs", Key: "flight-plan.docx", Data: plan, MIMEType: wordType,
		Description: "A Word document, as the text that a model would get",
	}))
	for _, sample := range []struct{ namespace, key, file, mimeType, description string }{
		{"code", "burst.go", "burst.go.txt", "text/x-go", "Predicts the altitude at which the balloon bursts"},
		{"code", "climb.py", "climb.py", "text/x-python", "Works out the rate of climb from the track"},
		{"code", "radio.yaml", "radio.yaml", "application/yaml", "The transmitter's settings"},
		{"docs", "README.md", "README.md", "text/markdown", "What to try in this demo"},
	} {
		data, err := samples.ReadFile("samples/" + sample.file)
		errs = append(errs, err, f.Set(memory.Item{
			Namespace: sample.namespace, Key: sample.key, Data: data, MIMEType: sample.mimeType,
			Description: sample.description,
		}))
	}
	return errors.Join(errs...)
}
