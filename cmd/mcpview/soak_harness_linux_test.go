package main

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

var (
	soakRounds = flag.Int("soak.rounds", 1, "the number of rounds in each soak test")
	soakSeed   = flag.Uint64("soak.seed", 0, "the seed of the soak tests, which also chooses the transport")
)

// stepsPerRound is the number of random steps between two comparisons with the truth.
const stepsPerRound = 30

// soak is a folder and a server that change at random, and what each of them truly holds.
type soak struct {
	*world
	random *rand.Rand
	server *mcptest.Server
	// truth has the text of each file and each of the server's resources, by URI.
	truth   map[string]string
	version int
	// stall is how long the server holds back its next answer.
	stall atomic.Int64
	// history has the steps of this round, for the report of a failure.
	history []string
}

// step is one thing that may happen.
type step struct {
	name string
	do   func()
}

// soakNames are the documents of both the folder and the server. Only the first is always there.
var soakNames = []string{"a.txt", "b.txt", "c.txt", "deep/d.txt"}

func remoteURI(name string) string { return "demo://docs/" + name }

func (s *soak) localURI(name string) string { return s.uri("docs/" + name) }

// newSoak takes the transport that lies some places after the seed's own, so that one run covers several.
func newSoak(t *testing.T, place uint64) *soak {
	t.Parallel()
	way := mcptest.Ways[(*soakSeed+place)%uint64(len(mcptest.Ways))]
	s := &soak{
		world: newWorld(t), random: rand.New(rand.NewPCG(*soakSeed, place)), server: mcptest.New(t, way),
		truth: map[string]string{},
	}
	s.timeLimit *= time.Duration(*soakRounds)
	// With no PATH, no key can reach the clipboard of whoever runs the test.
	s.env = append(s.env, "PATH=", "TMPDIR="+s.home+"/tmp")
	s.must(os.Mkdir(s.home+"/tmp", 0o700))
	s.server.Configure(func(settings *mcptest.Settings) { settings.PageSize = 2 })
	for _, method := range []string{"resources/read", "resources/list"} {
		s.server.Handle(method, func(r *mcptest.Request) (any, error) {
			result, err := r.Default()
			signal.Sleep(r.Context, time.Duration(s.stall.Swap(0))) // By then the answer may be out of date.
			return result, err
		})
	}
	for _, name := range soakNames {
		s.putFile(name)
		s.putResource(name)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d, %s; the last round: %s", *soakSeed, way, strings.Join(s.history, ", "))
		}
	})
	return s
}

// newText has its URI's scheme and name and a new version on each line, so that no two texts can be confused.
func (s *soak) newText(uri string) string {
	s.version++
	return strings.Repeat(fmt.Sprintf("%s-%s-v%d.\n", uri[:4], filepath.Base(uri), s.version), 1+s.random.IntN(9))
}

func (s *soak) putFile(name string) {
	text := s.newText(s.localURI(name))
	s.truth[s.localURI(name)] = text
	if _, err := os.Stat(s.path("docs/" + name)); err == nil && s.random.IntN(2) == 0 {
		s.must(os.Rename(s.write("../saved", text), s.path("docs/"+name))) // as many editors save
		return
	}
	s.write("docs/"+name, text)
}

func (s *soak) putResource(name string) {
	s.truth[remoteURI(name)] = s.newText(remoteURI(name))
	s.server.Put(remoteURI(name), s.truth[remoteURI(name)])
}

func pickOne[T any](s *soak, choices []T) T { return choices[s.random.IntN(len(choices))] }

func (s *soak) fileSteps() []step {
	return []step{
		{"write a", func() { s.putFile(soakNames[0]) }},
		{"write", func() { s.putFile(pickOne(s, soakNames)) }},
		{"delete", func() {
			name := pickOne(s, soakNames[1:])
			delete(s.truth, s.localURI(name))
			first, _, _ := strings.Cut(name, "/")
			s.must(os.RemoveAll(s.path("docs/" + first)))
		}},
	}
}

func (s *soak) serverSteps() []step {
	return []step{
		{"put a", func() { s.putResource(soakNames[0]) }},
		{"put", func() { s.putResource(pickOne(s, soakNames)) }},
		{"remove", func() {
			uri := remoteURI(pickOne(s, soakNames[1:]))
			delete(s.truth, uri)
			s.server.Remove(uri)
			s.server.Announce(uri)
		}},
		{"stall", func() { s.stall.Store(int64(s.random.IntN(300)) * int64(time.Millisecond)) }},
		s.oncePerRound("kill", s.server.Kill),
		s.oncePerRound("cut", s.server.DropConnections),
		s.oncePerRound("outage", func() {
			s.server.Stop()
			s.putResource(pickOne(s, soakNames))
			time.Sleep(time.Duration(s.random.IntN(300)) * time.Millisecond) // its length
			s.server.Start()
		}),
	}
}

// oncePerRound is for a failure whose repetition is met with longer and longer pauses.
func (s *soak) oncePerRound(name string, do func()) step {
	return step{name, func() {
		if !slices.Contains(s.history, name) {
			do()
		}
	}}
}

// rounds takes random steps, and calls check after each round. The processes must not grow after the first rounds.
func (s *soak) rounds(steps []step, check func()) {
	var early footprint
	for round := range *soakRounds {
		s.history = nil
		for range stepsPerRound {
			next := pickOne(s, steps)
			next.do()
			s.history = append(s.history, next.name)
			// The pause waits for nothing. It lets steps fall into every stage of the program's work.
			time.Sleep(pickOne(s, []time.Duration{0, 0, 1, 5, 20, 60}) * time.Millisecond)
		}
		check()
		if round <= *soakRounds/4 {
			now := s.footprint()
			early = footprint{max(early.descriptors, now.descriptors), max(early.memory, now.memory)}
		}
	}
	if *soakRounds > 1 {
		s.t.Logf("early: %+v; at the end: %+v", early, s.footprint())
		s.eventually("descriptors and memory to return to their early level", func() bool {
			now := s.footprint()
			return now.descriptors <= early.descriptors+8 && now.memory <= early.memory*3/2+64<<20
		})
	}
}

// serverArgs is the server's Args. A command also starts a child that would run on if no one ended it.
func (s *soak) serverArgs() []string {
	args := s.server.Args()
	if args[0] != "--" {
		return args
	}
	return slices.Insert(args, 1, "/bin/sh", "-c", `/bin/sleep 600 >/dev/null 2>&1 & exec "$@"`, "sh")
}

// asWords gives a server as serve and the browser take it.
func asWords(args []string) []string {
	return slices.DeleteFunc(args, func(word string) bool { return word == "-s" })
}

// agrees waits until look gives what is wanted, and shows both if it never does.
func (s *soak) agrees(what string, want map[string]string, look func() map[string]string) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got := look()
		if maps.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("%s has\n%q, want\n%q", what, got, want)
		}
	}
}

// truthOf is the part of the truth whose URIs are accepted.
func (s *soak) truthOf(accepts func(uri string) bool) map[string]string {
	part := maps.Clone(s.truth)
	maps.DeleteFunc(part, func(uri, _ string) bool { return !accepts(uri) })
	return part
}

// processes are those that run in the test's folder, also if their parent has gone.
func (s *soak) processes() (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, _ := os.Readlink(link); dir == s.dir {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

type footprint struct {
	descriptors int
	memory      int64
}

func (s *soak) footprint() (all footprint) {
	for _, pid := range s.processes() {
		open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		all.descriptors += len(open)
		all.memory += terminal.UsageOf(pid).Memory
	}
	return all
}

// limitFiles makes a process's writes fail beyond a size, as on a full disk.
func limitFiles(process *os.Process, size uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, nil, &limit) == nil {
		limit.Cur = min(size, limit.Max)
		_ = unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &limit, nil) // It may have ended.
	}
}

// leavesNothing checks that no process and no temporary file is left.
func (s *soak) leavesNothing() {
	s.t.Helper()
	s.eventually("all processes to end", func() bool { return len(s.processes()) == 0 })
	s.must(filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), ".tmp") || filepath.Dir(path) == s.home+"/tmp") {
			s.t.Errorf("%s is left behind", path)
		}
		return err
	}))
}
