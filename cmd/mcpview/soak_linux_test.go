package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/snapshot"
)

// follower is a gateway's client. It keeps what it was last told, and never asks again by itself.
type follower struct {
	mu            sync.Mutex
	texts, listed map[string]string
}

func (s *soak) follow(conn *client.Conn) *follower {
	f := &follower{texts: map[string]string{}}
	for _, name := range soakNames {
		for _, uri := range []string{s.localURI(name), remoteURI(name)} {
			go func() {
				for update := range conn.Follow(s.t.Context(), uri, resource.FollowOptions{}) {
					f.mu.Lock()
					delete(f.texts, uri)
					if update.Err == nil && update.Reading != nil {
						f.texts[uri] = update.Reading.Parts[0].Data
					}
					f.mu.Unlock()
				}
			}()
		}
	}
	go func() {
		for whole := range resource.WholeListings(conn.FollowResources(s.t.Context())) {
			f.mu.Lock()
			f.listed = map[string]string{}
			for _, entry := range whole.Items {
				f.listed[entry.URI] = ""
			}
			f.mu.Unlock()
		}
	}()
	return f
}

// view has the text of all that is listed, and marks what can be read without being listed.
func (f *follower) view() map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	view := map[string]string{}
	maps.Copy(view, f.listed)
	for uri, text := range f.texts {
		if _, isListed := f.listed[uri]; !isListed {
			text = "not listed: " + text
		}
		view[uri] = text
	}
	return view
}

// gateway connects to serve, of the folder and the server. Its steps stop and kill that process.
func (s *soak) gateway(flags ...string) (*client.Conn, []step) {
	notePid := []string{"/bin/sh", "-c", `echo $$ > ../pid; exec /usr/bin/env -i "$@"`, "sh"}
	command := slices.Concat(notePid, s.env, []string{program, "serve", "docs"}, flags, asWords(s.server.Args()))
	conn := client.Connect(client.Target{Name: "gateway", Dir: s.dir, Command: command}, client.Options{})
	s.t.Cleanup(func() { _ = conn.Close() })
	send := func(signal syscall.Signal) {
		var pid int
		_, _ = fmt.Sscan(s.fileText("../pid"), &pid) // It is empty for a moment at each start.
		if slices.Contains(s.processes(), pid) {
			_ = syscall.Kill(pid, signal) // It may just have ended.
		}
	}
	return conn, slices.Concat(s.fileSteps(), s.serverSteps(), []step{
		{"freeze the gateway", func() {
			send(syscall.SIGSTOP)
			s.putFile(soakNames[0])
			s.putResource(soakNames[0])
			send(syscall.SIGCONT)
		}},
		s.oncePerRound("kill the gateway", func() {
			if s.random.IntN(4) == 0 { // It must mostly live on, for a leak to show.
				send(syscall.SIGKILL)
			}
		}),
	})
}

func TestSoakGateway(t *testing.T) {
	s := newSoak(t, 0)
	conn, steps := s.gateway()
	f := s.follow(conn)
	check := func() { s.agrees("the gateway's client", s.truth, f.view) }
	check()
	s.rounds(steps, check)
	s.must(conn.Close())
	s.leavesNothing()
}

// Other clients come, stop reading and die, and the one that stays must not suffer for it.
func TestSoakGatewayOnHTTP(t *testing.T) {
	s := newSoak(t, 4)
	attach, stop := s.serveOnHTTP(append([]string{"docs"}, asWords(s.serverArgs())...)...)
	address, header, _ := strings.Cut(attach, " -H ")
	header = strings.Trim(header, "'")
	name, value, _ := strings.Cut(header, ": ")
	conn := client.Connect(client.Target{URL: address, Header: http.Header{name: {value}}}, client.Options{})
	defer conn.Close()
	f := s.follow(conn)
	var others []*running
	check := func() {
		s.agrees("the gateway's client", s.truth, f.view)
		for _, other := range others {
			other.stop(os.Kill)
		}
		others = nil
	}
	check()
	s.rounds(slices.Concat(s.fileSteps(), s.serverSteps(), []step{
		{"add a client", func() {
			at := pickOne(s, []string{address, strings.TrimSuffix(address, "mcp") + "sse"})
			others = append(others, s.start("watch", "--diff", "-s", at, "-H", header))
			others[len(others)-1].line("watching")
		}},
		{"freeze a client", func() {
			if len(others) > 0 {
				s.must(pickOne(s, others).command.Process.Signal(syscall.SIGSTOP))
			}
		}},
	}), check)
	stop()
	s.leavesNothing()
}

func TestSoakSelection(t *testing.T) {
	s := newSoak(t, 2)
	var chosen []string
	choose := func() {
		chosen = []string{s.localURI(soakNames[0]), remoteURI(soakNames[0])}
		for range 3 {
			chosen = append(chosen, s.localURI(pickOne(s, soakNames)), remoteURI(pickOne(s, soakNames)))
		}
		s.write("../chosen", strings.Join(chosen, "\n"))
	}
	choose()
	conn, steps := s.gateway("--from", "../chosen")
	f := s.follow(conn)
	check := func() {
		want := s.truthOf(func(uri string) bool { return slices.Contains(chosen, uri) })
		s.agrees("the selection's client", want, f.view)
	}
	check()
	s.rounds(append(steps, step{"choose", choose}), check)
	s.must(conn.Close())
	s.leavesNothing()
}

// packed has the texts in a context file by their URIs. The file must be whole at every moment.
func (s *soak) packed(name string) map[string]string {
	data, err := os.ReadFile(s.path(name))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var blocks []struct {
		Resource struct {
			URI  string `json:"uri"`
			Text string `json:"text"`
		} `json:"resource"`
	}
	s.must(errors.Join(err, json.Unmarshal(data, &blocks)))
	texts := map[string]string{}
	for _, block := range blocks {
		texts[block.Resource.URI] = block.Resource.Text
	}
	return texts
}

func TestSoakPackWatch(t *testing.T) {
	s := newSoak(t, 3)
	args := []string{"pack", "--watch", "-o", "out.json", "file://**", "demo://**", "-s", "./docs"}
	packing := s.start(append(args, s.serverArgs()...)...)
	process := packing.command.Process
	check := func() {
		limitFiles(process, math.MaxUint64)
		s.agrees("the output", s.truth, func() map[string]string { return s.packed("out.json") })
	}
	check()
	s.rounds(slices.Concat(s.fileSteps(), s.serverSteps(), []step{
		{"fill the disk", func() { limitFiles(process, 100) }},
		{"free the disk", func() { limitFiles(process, math.MaxUint64) }},
		{"look", func() { s.packed("out.json") }},
	}), check)
	packing.stop(os.Interrupt)
	s.leavesNothing()
}

// stored has the texts in a snapshot by their URIs. The file must open at every moment.
func (s *soak) stored(name string) map[string]string {
	file, err := snapshot.Open(s.path(name))
	s.must(err)
	defer file.Close()
	texts := map[string]string{}
	for _, entry := range file.Resources("") {
		if parts, err := file.Read(entry.URI); err == nil {
			texts[entry.URI] = parts[0].Data
		}
	}
	return texts
}

func TestSoakSnapshots(t *testing.T) {
	s := newSoak(t, 1)
	args := append([]string{"snapshot", "-o", "out.jsonl"}, s.server.Args()...)
	isRemote := func(uri string) bool { return strings.HasPrefix(uri, "demo:") }
	s.run(args...).exits(0)
	taking := s.start(args...)
	// A snapshot that claims success lacks nothing that was there throughout.
	finish := func() {
		done, texts := taking.wait(), s.stored("out.jsonl")
		if done.code > 1 && done.code < 128 || done.code == 0 && texts[remoteURI(soakNames[0])] == "" {
			t.Fatalf("exit code %d with %q: %s", done.code, texts, done.stderr)
		}
	}
	takeAnother := func() {
		finish()
		taking = s.start(args...)
	}
	s.rounds(append(s.serverSteps(),
		step{"take another", takeAnother},
		step{"fill the disk", func() { limitFiles(taking.command.Process, 300) }},
		step{"interrupt", func() {
			_ = taking.command.Process.Signal(pickOne(s, []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}))
			takeAnother()
		}},
	), func() {
		finish()
		s.run(args...).exits(0)
		s.agrees("the snapshot", s.truthOf(isRemote), func() map[string]string { return s.stored("out.jsonl") })
		s.run("cat", "-s", "./out.jsonl", remoteURI(soakNames[0])).exits(0).prints(s.truth[remoteURI(soakNames[0])])
	})
	s.leavesNothing()
}

// Reads of local files share buffers, so a slip would show one file's lines under another's name.
func TestSoakQuickReads(t *testing.T) {
	s := newSoak(t, 4)
	for i := range 100 {
		s.putFile(fmt.Sprintf("many/%d.txt", i))
	}
	isLocal := func(uri string) bool { return strings.HasPrefix(uri, "file:") }
	s.rounds(append(s.fileSteps(), step{"write one of many", func() {
		s.putFile(fmt.Sprintf("many/%d.txt", s.random.IntN(100)))
	}}), func() {
		s.run("pack", "docs", "-o", "out.json").exits(0)
		s.agrees("the context", s.truthOf(isLocal), func() map[string]string { return s.packed("out.json") })
		found := map[string]string{}
		for _, line := range s.run("grep", "file-", "docs").exits(0).lines() {
			fields := strings.Split(line, ":") // scheme, path, number and text
			found["file:"+fields[1]] += fields[3] + "\n"
		}
		s.agrees("the search", s.truthOf(isLocal), func() map[string]string { return found })
	})
	s.leavesNothing()
}
