package document

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// formatDate shows a count of days. One that is no date is shown as a number, where Excel shows ####.
func (s formatSection) formatDate(days float64, from1904 bool) string {
	const lastDay = 2958465 // 9999-12-31
	if days < 0 && days > -lastDay && s.has(elapsedToken) {
		return "-" + s.formatDate(-days, from1904)
	}
	if days < 0 || days >= lastDay+1 {
		return generalNumber(days)
	}
	start := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		start = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 61 { // Excel counts a 29 February 1900
		start = start.AddDate(0, 0, 1)
	}
	step := s.precision().Milliseconds()
	milliseconds := int64(math.Round(days*24*60*60*1000/float64(step))) * step
	return s.formatTime(time.UnixMilli(start.UnixMilli()+milliseconds).UTC(), milliseconds/1000)
}

// precision is a second, or less if the format has decimals.
func (s formatSection) precision() time.Duration {
	return time.Second / time.Duration(math.Pow10(min(countDigits(s.tokens), 3)))
}

// formatTime is also given the seconds since day 0, for a format such as [h]:mm.
func (s formatSection) formatTime(t time.Time, elapsed int64) string {
	var text strings.Builder
	decimals := t.Nanosecond()
	for i, token := range s.tokens {
		switch token.kind {
		case dateToken:
			token.text = s.datePart(i, t)
		case elapsedToken:
			seconds := map[byte]int64{'h': 3600, 'm': 60, 's': 1}[token.text[0]]
			token.text = fmt.Sprintf("%0*d", len(token.text), elapsed/seconds)
		case meridiemToken:
			token.text = strings.Split(token.text, "/")[t.Hour()/12]
		case digitToken:
			token.text, decimals = digits[decimals/1e8:][:1], decimals%1e8*10
		}
		text.WriteString(token.text)
	}
	return strings.TrimSpace(text.String())
}

func (s formatSection) datePart(i int, t time.Time) string {
	letter, length := s.tokens[i].text[0], len(s.tokens[i].text)
	var number int
	switch {
	case letter == 'y' && length > 2:
		return t.Format("2006")
	case letter == 'y':
		return t.Format("06")
	case letter == 'm' && length == 5:
		return t.Format("Jan")[:1]
	case letter == 'm' && length == 3:
		return t.Format("Jan")
	case letter == 'm' && length > 3:
		return t.Format("January")
	case letter == 'd' && length == 3:
		return t.Format("Mon")
	case letter == 'd' && length > 3:
		return t.Format("Monday")
	case letter == 'd':
		number = t.Day()
	case letter == 'h' && s.has(meridiemToken):
		number = (t.Hour()+11)%12 + 1
	case letter == 'h':
		number = t.Hour()
	case letter == 's':
		number = t.Second()
	case s.meansMinutes(i):
		number = t.Minute()
	default:
		number = int(t.Month())
	}
	return fmt.Sprintf("%0*d", min(length, 2), number)
}

// meansMinutes reports whether an m follows hours or comes before seconds.
func (s formatSection) meansMinutes(i int) bool {
	isPart := func(token formatToken) bool { return token.kind == dateToken || token.kind == elapsedToken }
	if next := slices.IndexFunc(s.tokens[i+1:], isPart); next >= 0 && s.tokens[i+1+next].text[0] == 's' {
		return true
	}
	for _, token := range slices.Backward(s.tokens[:i]) {
		if isPart(token) {
			return token.text[0] == 'h'
		}
	}
	return false
}
