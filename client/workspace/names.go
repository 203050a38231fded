package workspace

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
)

// name is one word that stands for resources: a URI, a path, a folder or a glob.
type name struct {
	// typed is the word for messages, and text what is looked for. They differ for a word that opened its own server.
	typed, text string
	// place counts the names before this one.
	place int
	// entry is the line of a list that the name came from, or nil if it was typed.
	entry *bundle.Entry
	// only is the one server to ask, or nil.
	only *client.Conn
	// isAlone is set for the only name, which the shell's * has hardly made.
	isAlone bool
	// isAnswered is set once the name needs no more looking, and no error for having no match.
	isAnswered bool
	// refusal is why a path that exists was not taken.
	refusal error
}

// lines is a range of lines, counted from 1. Zeros are the whole.
type lines struct{ from, to int }

// spelling is one way to read a name.
type spelling struct {
	text string
	lines
	// server is set if the name had that server's name in front.
	server *client.Conn
	// badRange is why the lines make no sense. It matters only if the text turns out to exist.
	badRange error
}

// linesSuffix matches path:10, path:10-40 and path:10-, with whatever grep -n or a compiler adds after another colon.
var linesSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(.+?):(\d+)(-\d*)?(?::.*)?$`)
})

var schemePrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`) })

// isURI reports whether a word can only be a URI, or a glob over URIs. A line of grep -n may quote one.
func isURI(word string) bool {
	colon := strings.IndexByte(word, ':')
	return colon > 0 && strings.HasPrefix(word[colon:], "://")
}

// IsPlainURI reports whether a word is a URI and no more: not a glob, a folder or a range of lines.
func IsPlainURI(word string) bool {
	_, hasLines := cutLines(spelling{text: word})
	return isURI(word) && !hasLines && !strings.Contains(word, "*") && !strings.HasSuffix(word, "/")
}

// mayBeURI is also true for notes:today, which could be a path as well.
func mayBeURI(word string) bool { return schemePrefix().MatchString(word) }

func (n *name) isPiped() bool { return n.entry != nil && n.entry.Piped }

// spellings lists the ways to read the name. The first that exists wins, so the literal one comes first.
func (n *name) spellings(conns []*client.Conn) []spelling {
	whole := []spelling{{text: n.text}}
	// git puts a name with unusual characters in quotes, with C's escapes.
	if plain, err := strconv.Unquote(n.text); err == nil && plain != "" && n.text[0] == '"' {
		whole = append(whole, spelling{text: plain})
	}
	for _, conn := range conns {
		if rest, found := strings.CutPrefix(n.text, conn.Name()+":"); found && !strings.HasPrefix(rest, "//") {
			whole = append(whole, spelling{text: rest, server: conn})
		}
	}
	var all []spelling
	for _, each := range whole {
		if n.entry != nil {
			each.lines = lines{n.entry.From, n.entry.To}
		}
		all = append(all, each)
		if part, hasLines := cutLines(each); hasLines {
			all = append(all, part)
		}
	}
	return all
}

func cutLines(whole spelling) (part spelling, found bool) {
	if !strings.Contains(whole.text, ":") {
		return whole, false
	}
	match := linesSuffix().FindStringSubmatch(whole.text)
	if match == nil {
		return whole, false
	}
	first, last := match[2], strings.TrimPrefix(match[3], "-")
	switch match[3] {
	case "":
		last = first
	case "-":
		last = strconv.Itoa(bundle.LastLine)
	}
	from, fromErr := strconv.ParseInt(first, 10, 31)
	to, toErr := strconv.ParseInt(last, 10, 31)
	part = spelling{text: match[1], lines: lines{int(from), int(to)}, server: whole.server}
	if fromErr != nil || toErr != nil || from < 1 || to < from {
		const format = "%s: lines count from 1, and a range has its first line first, as in %s:10-40"
		part.badRange = &BadWordError{fmt.Sprintf(format, whole.text, part.text)}
	}
	return part, true
}

// isFor reports whether a server may be asked for the spelling.
func (s spelling) isFor(conn *client.Conn) bool { return s.server == nil || s.server == conn }
