package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// session is one run of the browser. After a failure its methods do nothing.
type session struct {
	*terminal.Terminal
	sample
	launched time.Time
	err      error
}

// browser runs a script against mcpview in a terminal.
func (r *runner) browser(args []string, script func(*session)) program {
	return program{name: "mcpview", mustWork: true, run: func(bool) (sample, error) {
		command, cancel := r.command(append([]string{r.binary}, args...))
		defer cancel()
		s := &session{launched: time.Now()}
		s.Terminal, s.err = terminal.Start(command, terminal.Options{Width: 160, Height: 40, Timeout: runTimeout})
		if s.err != nil {
			return sample{}, s.err
		}
		defer s.Close()
		script(s)
		s.peak = s.Usage().PeakMemory
		return s.sample, s.err
	}}
}

func (c program) named(name string) program {
	c.name = name
	return c
}

func (s *session) check(err error) { s.err = cmp.Or(s.err, err) }

func (s *session) await(text string) {
	if s.err == nil {
		s.err = s.Wait(text)
	}
}

// awaitListing waits until all of the listing is in the tree.
func (s *session) awaitListing(count int) {
	s.await(marker(0))
	if s.err == nil {
		s.err = s.WaitUntil("the listing is complete", func(string) bool { return s.listed(count) })
	}
}

func (s *session) listed(count int) bool {
	header, _, _ := strings.Cut(s.Screen(), "\n")
	return strings.Contains(header, " "+content.Count(count, "resource")) && !strings.Contains(header, "listing")
}

// record waits for text, and records the time since began.
func (s *session) record(began time.Time, text string) {
	s.await(text)
	s.times = append(s.times, time.Since(began))
}

// time records how long an action takes to put text on the screen.
func (s *session) time(action func(), text string) {
	if screen := s.Screen(); strings.Contains(screen, text) {
		s.check(fmt.Errorf("%q is on the screen before the action that should bring it:\n%s", text, screen))
	}
	began := time.Now()
	action()
	s.record(began, text)
}

// pause sleeps for about this long. The jitter keeps actions out of step with the frames.
func pause(about time.Duration) { time.Sleep(about/2 + rand.N(about)) }

// firstPreview is the script that times a launch.
func firstPreview(text string) func(*session) {
	return func(s *session) { s.record(s.launched, text) }
}

// pressKeys moves up and down the first rows at about the rate of a held key, and times each move.
func (s *session) pressKeys(while func(pressed int) bool, shown func(row int) string) {
	const rows = 15
	for pressed, row := 0, 0; s.err == nil && while(pressed); pressed++ {
		key, step := "j", 1
		if pressed/rows%2 == 1 {
			key, step = "k", -1
		}
		row += step
		s.time(func() { s.Press(key) }, shown(row))
		pause(25 * time.Millisecond)
	}
}

// awaitHighlighted waits until a JSON string has another colour than the colon before it.
func (s *session) awaitHighlighted(text string) {
	s.await(text)
	if s.err == nil {
		s.err = s.WaitUntil(text+" is highlighted", func(string) bool {
			x, y, found := s.Find(`: "` + text)
			return found && s.Style(x, y).Fg != s.Style(x+3, y).Fg
		})
	}
}

// control tells the load server of the current session to change its content.
type control struct {
	conn    net.Conn
	answers *bufio.Reader
	version int64
}

// watching runs a script once the first of 100 resources is on the screen and live.
func (r *runner) watching(script func(*session, *control)) program {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.check(err)
	if err != nil {
		return program{}
	}
	r.cleanups = append(r.cleanups, func() { _ = listener.Close() })
	return r.browser(r.server(load{count: 100, control: listener.Addr().String()}).args(), func(s *session) {
		s.await(versionMarker(0))
		s.await("1 live")
		if s.err != nil {
			return
		}
		conn, err := listener.Accept()
		s.check(err)
		if err == nil {
			defer conn.Close()
			script(s, &control{conn: conn, answers: bufio.NewReader(conn)})
		}
	})
}

// change makes a burst of changes. It returns when the last was made, and what the resource then holds.
func (c *control) change(count int) (at time.Time, text string, err error) {
	var nanoseconds int64
	fmt.Fprintln(c.conn, count)
	_, err = fmt.Fscanln(c.answers, &nanoseconds)
	c.version += int64(count)
	return time.Unix(0, nanoseconds), versionMarker(c.version), err
}

func (s *session) change(c *control, count int) (at time.Time, text string) {
	at, text, err := c.change(count)
	s.check(err)
	return at, text
}
