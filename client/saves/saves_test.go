package saves

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/support/signal"
)

// project is a folder and a server that is restarted at each save, in fake time.
type project struct {
	t       *testing.T
	dir     string
	changed chan string
	watcher *Watcher

	mu      sync.Mutex
	saves   [][]string
	leftOut []string
}

const startTime = 400 * time.Millisecond

// server is one run. It calls started once it answers.
type server func(ctx context.Context, p *project, run int, started func())

func quietServer(ctx context.Context, _ *project, _ int, started func()) {
	if signal.Sleep(ctx, startTime) {
		started()
	}
}

func withProject(t *testing.T, serve server, test func(*project)) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		p := &project{t: t, dir: dir, changed: make(chan string, 1000)}
		p.watcher = New(p, []string{filepath.Join(dir, "named.json")})
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		start := func(run int) context.CancelFunc {
			ctx, stop := context.WithCancel(ctx)
			p.watcher.SetActivity(Activity{Run: run, Starting: true})
			running.Go(func() { serve(ctx, p, run, func() { p.watcher.SetActivity(Activity{Run: run}) }) })
			return stop
		}
		running.Go(func() {
			stop := start(0)
			for event := range p.watcher.Follow(ctx) {
				if run, isSave := p.record(event); isSave {
					stop()
					stop = start(run)
				}
			}
			stop()
		})
		time.Sleep(time.Minute)
		test(p)
	})
}

func (p *project) Next(ctx context.Context) []string {
	select {
	case path := <-p.changed:
		return []string{path}
	case <-ctx.Done():
		return nil
	}
}

func (p *project) record(event Event) (run int, isSave bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if event.LeftOut != "" {
		p.leftOut = append(p.leftOut, filepath.Base(event.LeftOut))
		return 0, false
	}
	p.saves = append(p.saves, event.Saved)
	return len(p.saves), true
}

func (p *project) write(name string, text any) {
	path := filepath.Join(p.dir, name)
	if err := os.WriteFile(path, fmt.Append(nil, text), 0o600); err != nil {
		p.t.Error(err)
	}
	if err := os.Chtimes(path, time.Now(), time.Now()); err != nil { // The disk does not know the fake time.
		p.t.Error(err)
	}
	p.changed <- path
}

// wantRestarts lets all settle, and checks the count since the launch.
func (p *project) wantRestarts(want int, leftOut ...string) {
	p.t.Helper()
	time.Sleep(time.Minute)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.saves) != want || !slices.Equal(p.leftOut, leftOut) {
		p.t.Fatalf("want %d restarts and %q left out; got %q and %q", want, leftOut, p.saves, p.leftOut)
	}
}

func TestABurstOrABuildIsOneSave(t *testing.T) {
	withProject(t, quietServer, func(p *project) {
		for i := range 20 {
			p.write(fmt.Sprint(i, ".ts"), i)
			time.Sleep(10 * time.Millisecond)
		}
		p.wantRestarts(1)
		for i := range 30 {
			p.write("bundle.js", i)
			time.Sleep(time.Duration(i+1) * 30 * time.Millisecond)
		}
		p.wantRestarts(2)
	})
}

func TestEverySaveOfAPersonCounts(t *testing.T) {
	withProject(t, quietServer, func(p *project) {
		for i := range 12 {
			p.write("data.json", "the same")
			time.Sleep(time.Duration(2+i%3) * time.Second)
		}
		p.wantRestarts(12)
		p.write("server.js", 1)
		time.Sleep(shortestPause + startTime/2)
		p.write("server.js", 2) // The server that is starting may have read the first.
		p.wantRestarts(14)
	})
}

func TestWhatAServerWritesAsItStartsIsLeftOut(t *testing.T) {
	serve := func(ctx context.Context, p *project, run int, started func()) {
		p.write("state.json", run)
		p.write(fmt.Sprint("trace-", run, ".txt"), run)
		quietServer(ctx, p, run, started)
		for signal.Sleep(ctx, 7*time.Second) {
			p.write("state.json", time.Now())
		}
	}
	withProject(t, serve, func(p *project) {
		p.wantRestarts(0, "state.json", "trace-0.txt")
		p.write("server.js", 1)
		p.wantRestarts(1, "state.json", "trace-0.txt")
	})
}

func TestALoopEndsByItself(t *testing.T) {
	for _, c := range []struct {
		name     string
		delay    time.Duration
		restarts int
	}{
		{"state.json", 0, startRuns},
		{"heartbeat", 3 * time.Second, otherRuns},
		{"generated.js", 0, otherRuns},
		{"named.json", 0, otherRuns},
	} {
		serve := func(ctx context.Context, p *project, run int, started func()) {
			if run > 0 && c.delay == 0 {
				p.write(c.name, run)
			}
			quietServer(ctx, p, run, started)
			for run > 0 && c.delay > 0 && signal.Sleep(ctx, c.delay) {
				p.write(c.name, time.Now())
			}
		}
		withProject(t, serve, func(p *project) {
			p.write("server.js", "now it writes a file")
			p.wantRestarts(c.restarts, c.name)
			p.write("server.js", "another edit")
			p.wantRestarts(c.restarts+1, c.name)
		})
	}
}

func TestACommandThatBuildsFirstSettles(t *testing.T) {
	serve := func(ctx context.Context, p *project, run int, started func()) {
		p.write("built.js", "the same")
		quietServer(ctx, p, run, started)
	}
	withProject(t, serve, func(p *project) {
		p.wantRestarts(1)
		p.write("server.ts", 1)
		p.wantRestarts(2)
	})
}

func TestWhatAToolWritesIsLeftOut(t *testing.T) {
	withProject(t, quietServer, func(p *project) {
		p.watcher.SetActivity(Activity{Calling: true})
		p.write("memory.json", 1)
		p.wantRestarts(0, "memory.json")
		p.write("server.js", 1)
		p.wantRestarts(1, "memory.json")
		p.write("memory.json", "edited by hand")
		p.wantRestarts(2, "memory.json")
	})
}

func TestBuildOutputsAreTheProgramsThatACommandNames(t *testing.T) {
	dir := t.TempDir()
	words := []string{"dist/index.js", "node_modules/tsx/cli.js", "data/notes.json"}
	for _, name := range words {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	servers := []client.Target{{Dir: dir, Command: append([]string{"node"}, words...)}}
	want := []string{filepath.Join(dir, "dist", "index.js"), filepath.Join(dir, "dist")}
	if got := BuildOutputs([]string{dir}, servers); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := BuildOutputs([]string{filepath.Join(dir, "data")}, servers); got != nil {
		t.Errorf("got %q, which is not beneath what is watched", got)
	}
}
