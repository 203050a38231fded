package content

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Size spells a number of bytes: "640 B", "1.2 kB", "310 MB".
// It is not humanize.Bytes, which spells 999,999 as "1000 kB".
func Size[N ~int | ~int64](bytes N) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, unit := float64(bytes)/1000, 0
	for ; value >= 999.5; unit++ {
		value /= 1000
	}
	digits := 0
	if value < 9.95 {
		digits = 1
	}
	return fmt.Sprintf("%.*f %cB", digits, value, "kMGTPE"[unit])
}

// Number spells a count with thousands separators.
func Number[N ~int | ~int32 | ~int64](n N) string { return humanize.Comma(int64(n)) }

// Count spells a number of things whose plural ends in s: "1 line", "1,200 lines".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Few lists the first of some names and counts the rest: "a, b and 1,200 more". They are made safe for one line.
func Few(names []string, shown int) string {
	text := Safe(strings.Join(names[:min(len(names), shown)], ", "))
	if more := len(names) - shown; more > 0 {
		text += " and " + Number(more) + " more"
	}
	return text
}
