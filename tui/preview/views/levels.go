package views

import (
	"strings"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// levelReach is how far into a line its level is looked for: past a time, a host and a logger's name.
const levelReach = 160

// levelLook returns the look of a log level's name, in any case, or page.Plain.
func levelLook(word string) page.Look {
	if len(word) > len("emergency") {
		return page.Plain
	}
	switch strings.ToLower(word) {
	case "error", "err", "fatal", "ftl", "panic", "critical", "crit", "severe", "alert", "emerg", "emergency":
		return page.Error | page.Bold
	case "warning", "warn", "wrn":
		return page.Warning | page.Bold
	case "info", "inf", "notice":
		return page.Added
	case "debug", "dbg", "trace", "trc":
		return page.Muted
	}
	return page.Plain
}

// levelPainter colours the level of each line that has one.
func levelPainter(text *page.Text) func(page.Canvas) {
	return func(canvas page.Canvas) {
		row := text.RowAt(canvas.From)
		line, start := text.Line(row), text.Offset(row)
		from, to, look := findLevel(line[:min(len(line), levelReach)])
		canvas.Fill(start+from, start+to, look)
	}
}

// findLevel finds the first level that is written as logs write one, and not as a word of a sentence:
// "ERROR", "[error]", "level=error", or "error:" at the start or after a colon.
func findLevel(line string) (from, to int, look page.Look) {
	for ; from < len(line); from = to + 1 {
		to = from
		for to < len(line) && isWordRune(rune(line[to])) {
			to++
		}
		before, word, after := line[:from], line[from:to], line[to:]
		look = levelLook(word)
		if look == page.Plain {
			continue
		}
		key := strings.TrimRight(before, `"=: `)
		isLabel := strings.HasPrefix(after, ":") && (before == "" || strings.HasSuffix(before, ": "))
		isValue := strings.HasSuffix(key, "level") && strings.ContainsAny(before[len(key):], "=:")
		if word == strings.ToUpper(word) || strings.HasPrefix(after, "]") || isLabel || isValue {
			return from, to, look
		}
	}
	return 0, 0, page.Plain
}

// namesLevel reports whether a column or a key of this name holds a log's levels.
func namesLevel(name string) bool {
	switch strings.ToLower(name) {
	case "level", "lvl", "levelname", "loglevel", "log.level", "severity":
		return true
	}
	return false
}
