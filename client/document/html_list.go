package document

import (
	"strings"

	"golang.org/x/net/html"
)

// htmlList numbers the items of an ordered list.
type htmlList struct {
	next, step int
	// kind is the type attribute, which says how numbers are spelled.
	kind string
	// unknown is set if the list counts down from its length, which is not known until it ends.
	unknown bool
}

func newHTMLList(token html.Token) htmlList {
	list := htmlList{next: numberAttribute(token, "start", 1), step: 1, kind: attribute(token, "type")}
	if hasAttribute(token, "reversed") {
		list.step, list.unknown = -1, !hasAttribute(token, "start")
	}
	return list
}

func (l *htmlList) nextItem(token html.Token) Block {
	if l.unknown && !hasAttribute(token, "value") {
		return Block{Kind: BulletItem}
	}
	item := Block{Kind: NumberedItem, Number: numberAttribute(token, "value", l.next)}
	l.next = item.Number + l.step
	switch {
	case item.Number < 1:
	case strings.EqualFold(l.kind, "a"):
		item.Label = ColumnName(item.Number-1) + "."
	case strings.EqualFold(l.kind, "i") && item.Number < 4000:
		item.Label = romanNumeral(item.Number) + "."
	}
	if l.kind == strings.ToLower(l.kind) {
		item.Label = strings.ToLower(item.Label)
	}
	return item
}

func romanNumeral(number int) string {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	var numeral strings.Builder
	for i, letters := range strings.Fields("M CM D CD C XC L XL X IX V IV I") {
		numeral.WriteString(strings.Repeat(letters, number/values[i]))
		number %= values[i]
	}
	return numeral.String()
}
