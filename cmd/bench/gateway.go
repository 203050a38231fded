package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

const gatewayResources = 100

// gatewayReadCase reads over stdio on both sides, so that the difference is the gateway with its second pipe.
func gatewayReadCase(r *runner) (string, []program) {
	s := r.server(load{count: gatewayResources})
	reads := func(argv []string) func(bool) (sample, error) {
		return func(bool) (got sample, _ error) {
			command, cancel := r.command(argv)
			defer cancel()
			conn := client.Connect(client.Target{Command: argv, Env: command.Env, Dir: command.Dir}, client.Options{})
			defer conn.Close()
			for i := range 1 + r.size(1000) {
				began := time.Now()
				if err := readMarked(r.ctx, conn, i%gatewayResources); err != nil {
					return got, err
				}
				if i > 0 { // The first waits for the connection.
					got.times = append(got.times, time.Since(began))
				}
			}
			got.note = fmt.Sprintf("%d µs", got.median().Microseconds())
			return got, nil
		}
	}
	return "A small read through `serve`", []program{
		{name: "mcpview", mustWork: true, run: reads(append([]string{r.binary}, s.args("serve")...))},
		{name: "with no gateway", run: reads(s.command())},
	}
}

func readMarked(ctx context.Context, conn *client.Conn, i int) error {
	reading, err := conn.Read(ctx, packageURI(i))
	if err == nil && !strings.Contains(reading.Parts[0].Data, marker(i)) {
		return fmt.Errorf("%s has %q", packageURI(i), reading.Parts[0].Data)
	}
	return err
}

// gateway is one run of `serve --http` in front of the load server.
type gateway struct {
	sample
	ctx     context.Context
	url     string
	pid     int
	control *control
}

var servedURL = regexp.MustCompile(`http://\S+/mcp`)

// gateway runs a script against a gateway whose upstream changes on request.
func (r *runner) gateway(script func(*gateway) error) program {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.check(err)
	if err != nil {
		return program{}
	}
	r.cleanups = append(r.cleanups, func() { _ = listener.Close() })
	upstream := r.server(load{count: gatewayResources, control: listener.Addr().String()})
	return program{name: "mcpview", mustWork: true, run: func(bool) (sample, error) {
		command, cancel := r.command(append([]string{r.binary}, upstream.args("serve", "--http", "0", "--no-auth")...))
		defer cancel()
		stderr, err := command.StderrPipe()
		if err != nil {
			return sample{}, err
		}
		if err := command.Start(); err != nil {
			return sample{}, err
		}
		defer func() { cancel(); _ = command.Wait() }()
		ctx, stop := context.WithTimeout(r.ctx, runTimeout)
		defer stop()
		g := &gateway{ctx: ctx, pid: command.Process.Pid}
		said := bufio.NewScanner(stderr)
		for g.url == "" && said.Scan() {
			g.url = servedURL.FindString(said.Text())
		}
		if g.url == "" {
			return sample{}, errors.New("serve printed no address")
		}
		first := g.connect()
		defer first.Close()
		if err := readMarked(ctx, first, 0); err != nil {
			return sample{}, err
		}
		conn, err := listener.Accept()
		if err != nil {
			return sample{}, err
		}
		defer conn.Close()
		g.control = &control{conn: conn, answers: bufio.NewReader(conn)}
		err = script(g)
		g.peak = terminal.UsageOf(g.pid).PeakMemory
		return g.sample, err
	}}
}

func (g *gateway) connect() *client.Conn {
	return client.Connect(client.Target{URL: g.url}, client.Options{})
}

// subscriber is a client that follows the first resource.
type subscriber struct {
	conn    *client.Conn
	updates chan resource.Update
}

// subscribe returns once the subscriber has read the resource. It leaves when ctx ends.
func (g *gateway) subscribe(ctx context.Context, left *sync.WaitGroup) (subscriber, error) {
	s := subscriber{g.connect(), make(chan resource.Update, 1)}
	left.Go(func() {
		defer s.conn.Close()
		defer close(s.updates)
		for update := range s.conn.Follow(ctx, packageURI(0), resource.FollowOptions{}) {
			select {
			case s.updates <- update:
			case <-ctx.Done():
			}
		}
	})
	return s, s.await(versionMarker(g.control.version))
}

func (s subscriber) await(text string) error {
	for update := range s.updates {
		if update.Err != nil {
			return update.Err
		}
		if update.Reading != nil && strings.Contains(update.Reading.Parts[0].Data, text) {
			return nil
		}
	}
	return fmt.Errorf("%s never reached a subscriber", text)
}

// withSubscribers has so many clients subscribe, times changes until the last has read each, and has them leave.
// It returns the gateway's memory while they were all there.
func (g *gateway) withSubscribers(count, changes int) (memory int64, err error) {
	var left sync.WaitGroup
	defer left.Wait()
	ctx, leave := context.WithCancel(g.ctx)
	defer leave()
	subscribers := make([]subscriber, count)
	for i := range subscribers {
		subscribers[i], err = g.subscribe(ctx, &left)
		if err != nil {
			return 0, err
		}
	}
	for range changes {
		pause(200 * time.Millisecond)
		began, text, err := g.control.change(1)
		for _, s := range subscribers {
			err = errors.Join(err, s.await(text))
		}
		if err != nil {
			return 0, err
		}
		g.times = append(g.times, time.Since(began))
	}
	return terminal.UsageOf(g.pid).Memory, nil
}

func gatewayChangeCase(r *runner) (string, []program) {
	const work = "A change on a stdio server, until a subscriber of `serve --http` has read it"
	return work, []program{r.gateway(func(g *gateway) error {
		_, err := g.withSubscribers(1, max(3, 20/r.shrink))
		return err
	})}
}

func gatewayClientsCase(r *runner) (string, []program) {
	const rounds, changes = 5, 5
	count := r.size(200)
	work := fmt.Sprintf("A change until %d subscribers have read it; memory as they are replaced, %d times over",
		count, rounds)
	return work, []program{r.gateway(func(g *gateway) error {
		var sizes []string
		for range rounds {
			memory, err := g.withSubscribers(count, max(1, changes/r.shrink))
			if err != nil {
				return err
			}
			sizes = append(sizes, content.Size(memory))
		}
		g.note = strings.Join(sizes, " → ")
		return nil
	})}
}
