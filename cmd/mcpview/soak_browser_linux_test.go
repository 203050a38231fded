package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// soakKeys leaves out the keys that quit, or that take a path, an address or a command.
var soakKeys = strings.Fields(`j j j k k k h l g G pgdown pgup ctrl+d ctrl+u enter tab esc esc esc ? b ctrl+f @ y / n N
	space ctrl+a u t - = o J K z i D r R w Y backspace v v W f d d [ ] < > . c & V p x X F M # m`)

// keySteps press random keys, and end outside any text input.
func (s *soak) keySteps(browser screen) []step {
	press := step{"keys", func() {
		for range 1 + s.random.IntN(8) {
			key := pickOne(s, soakKeys)
			s.history = append(s.history, key)
			browser.Press(key)
		}
		browser.Press("esc", "esc")
	}}
	resize := step{"resize", func() { s.must(browser.Resize(20+s.random.IntN(140), 5+s.random.IntN(45))) }}
	return []step{press, press, press, resize}
}

// goTo leaves whatever the random keys have opened, and goes to a URI.
func (s *soak) goTo(browser screen, uri string) {
	s.must(browser.Resize(160, 40))
	browser.press("esc", "esc", "esc", "esc", "esc", "esc", ":").enter(uri)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func TestSoakBrowser(t *testing.T) {
	s := newSoak(t, 0)
	s.write("src/server.py", "")
	browser := s.open(append([]string{"--restart-on", "src", "./docs"}, asWords(s.serverArgs())...)...)
	browser.wait("demo://docs")
	s.goTo(browser, remoteURI(soakNames[0]))
	browser.wait(firstLine(s.truth[remoteURI(soakNames[0])]))
	save := func() { s.write("src/server.py", fmt.Sprint(s.random.Int())) }
	s.rounds(slices.Concat(s.fileSteps(), s.serverSteps(), s.keySteps(browser), []step{
		{"save", save},
		{"restart", func() { browser.Press("ctrl+r") }},
		{"fill the disk", func() { limitFiles(browser.Process(), 0) }},
		{"free the disk", func() { limitFiles(browser.Process(), math.MaxUint64) }},
	}), func() {
		save() // A server that was killed as it started waits for this.
		// A URI that is not listed yet is asked of the server under the cursor. The first name is always listed.
		for _, uriOf := range []func(string) string{s.localURI, remoteURI} {
			for _, name := range soakNames {
				if text, exists := s.truth[uriOf(name)]; exists {
					s.goTo(browser, uriOf(name))
					browser.wait(firstLine(text))
				}
			}
		}
		// A change just after the cursor arrives falls between the row's first read and its subscription.
		s.goTo(browser, remoteURI(soakNames[0]))
		for range 2 {
			browser.wait(firstLine(s.truth[remoteURI(soakNames[0])]))
			s.putResource(soakNames[0])
		}
		browser.wait(firstLine(s.truth[remoteURI(soakNames[0])]))
	})
	browser.press("ctrl+r", "q").exits(0)
	s.leavesNothing()
}

// The log is large enough for its readings to share a buffer, and for its page to be extended.
func TestSoakGrowingLog(t *testing.T) {
	s := newSoak(t, 1)
	const name = "logs/app.log"
	var text string
	newLines := func(count int) string {
		s.version++
		return strings.Repeat(fmt.Sprintf("entry %06d é%s\n", s.version, strings.Repeat(" and so on", 5)), count)
	}
	writeAt := func(offset int, more string) {
		file, err := os.OpenFile(s.path(name), os.O_WRONLY, 0)
		s.must(err)
		defer file.Close()
		_, err = file.WriteAt([]byte(more), int64(offset))
		s.must(err)
		text = text[:offset] + more + text[min(offset+len(more), len(text)):]
	}
	rotate := func() {
		text = newLines(17_000)
		s.must(os.Rename(s.write("../new", text), s.path(name)))
	}
	lineSize := len(newLines(1))
	s.write(name, "")
	rotate()
	browser := s.open("logs").wait("entry").press("enter", "f")
	grow := step{"append", func() { writeAt(len(text), newLines(1+s.random.IntN(3))) }}
	s.rounds([]step{
		grow, grow, grow, grow,
		{"append in halves", func() {
			line, half := newLines(1), s.random.IntN(lineSize)
			writeAt(len(text), line[:half])
			writeAt(len(text), line[half:])
		}},
		{"overwrite", func() { writeAt(len(text)-lineSize*(1+s.random.IntN(9)), newLines(1)) }},
		{"truncate", func() {
			text = text[:len(text)-lineSize*s.random.IntN(5)]
			s.must(os.Truncate(s.path(name), int64(len(text))))
		}},
		s.oncePerRound("rotate", rotate),
	}, func() {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		for number := len(lines); number > len(lines)-12; number-- {
			browser.waitRow(fmt.Sprint(number), lines[number-1][:len("entry 000000 é")])
		}
		browser.waitGone(fmt.Sprint(" ", len(lines)+1, " "))
	})
	browser.press("q").exits(0)
	s.leavesNothing()
}
