package document

import (
	"cmp"
	"strconv"
	"strings"
)

// listLevels is how many levels a list or an outline has.
const listLevels = 9

func listLevel(level int) int { return min(max(level, 0), listLevels-1) }

// wordLists works out the numbers of paragraphs, which a file does not store.
type wordLists struct{ byID map[string]*wordList }

type wordList struct {
	levels [listLevels]*element
	// restarts has the number with which a level starts again when this list first uses it.
	restarts map[int]int
	// counter is shared by the lists that have one definition.
	counter *listCounter
}

type listCounter struct {
	numbers [listLevels]int
	started [listLevels]bool
}

func readWordLists(root *element, styles wordStyles) *wordLists {
	definitions, definitionOf := map[string]*element{}, map[string]string{}
	for definition := range root.all("abstractNum") {
		definitions[definition.attr("abstractNumId")] = definition
	}
	for list := range root.all("num") {
		definitionOf[list.attr("numId")] = list.value("abstractNumId")
	}
	lists := &wordLists{byID: map[string]*wordList{}}
	shared := map[string]wordList{}
	for instance := range root.all("num") {
		id := instance.value("abstractNumId")
		if style := definitions[id].value("numStyleLink"); style != "" {
			id = definitionOf[styles.get(style).list]
		}
		list, known := shared[id]
		if !known {
			list.counter = &listCounter{}
			for level := range definitions[id].all("lvl") {
				list.levels[listLevel(level.number("ilvl", 0))] = level
			}
			shared[id] = list
		}
		list.restarts = map[int]int{}
		for override := range instance.all("lvlOverride") {
			level := listLevel(override.number("ilvl", 0))
			list.levels[level] = cmp.Or(override.child("lvl"), list.levels[level])
			if start := override.child("startOverride"); start != nil {
				list.restarts[level] = start.number("val", 1)
			}
		}
		lists.byID[instance.attr("numId")] = &list
	}
	return lists
}

// next counts a paragraph, unless it is gone by a tracked change. The item is nil if it is in no list.
func (l *wordLists) next(style wordStyle, styleID string, isGone bool) (item *Block, level int) {
	list := l.byID[style.list]
	if list == nil {
		return nil, 0
	}
	level, _ = strconv.Atoi(style.level)
	level = listLevel(level)
	for i, definition := range list.levels {
		if style.level == "" && styleID != "" && definition.value("pStyle") == styleID {
			level = i
		}
	}
	definition := list.levels[level]
	if definition == nil || definition.value("numFmt") == "bullet" || isGone {
		return &Block{Kind: BulletItem}, level
	}
	list.count(level)
	if label := list.label(level); label != "" {
		return &Block{Kind: NumberedItem, Number: list.counter.numbers[level], Label: label}, level
	}
	return nil, 0
}

func (l *wordList) count(level int) {
	counter := l.counter
	counter.numbers[level]++
	for i := range level + 1 {
		if start, restarts := l.restarts[i]; restarts {
			counter.numbers[i] = start
			delete(l.restarts, i)
		} else if !counter.started[i] {
			counter.numbers[i] = l.levels[i].child("start").number("val", 0)
		}
		counter.started[i] = true
	}
	for i := level + 1; i < listLevels; i++ {
		if level < l.levels[i].child("lvlRestart").number("val", i) {
			counter.started[i] = false
		}
	}
}

// label fills in a pattern such as "%1.%2".
func (l *wordList) label(level int) string {
	const longestPattern = 200
	label := l.levels[level].value("lvlText")
	label = label[:min(len(label), longestPattern)]
	allDecimal := readSwitch(l.levels[level].child("isLgl")) == on
	for i := range level + 1 {
		var number string
		switch format := l.levels[i].value("numFmt"); {
		case allDecimal:
			number = strconv.Itoa(l.counter.numbers[i])
		case format != "none":
			number = spellNumber(l.counter.numbers[i], format)
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), number)
	}
	return strings.TrimSpace(label)
}
