package compare

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// alternative is one of the schemas that a value may match.
type alternative struct {
	keywords members
	value    lenient.Value
	label    string
}

func (f *schemaFile) describeAll(schemas []members) (all []*alternative) {
	for _, keywords := range schemas {
		all = append(all, &alternative{keywords, keywords.value(), f.label(keywords)})
	}
	return all
}

// choices compares schemas of which at least one has anyOf or oneOf. The order of the alternatives does not count.
func (c *schemaComparison) choices(place string, old, new members) (fields []Field) {
	a, b := c.old.alternatives(old), c.new.alternatives(new)
	hasOneValue := func(schema members) bool { return onlyValue(schema) != "" }
	if slices.ContainsFunc(slices.Concat(a, b), hasOneValue) {
		a, b = splitEnums(a), splitEnums(b)
	}
	allOld, allNew := c.old.describeAll(a), c.new.describeAll(b)
	olds, news := slices.Clone(allOld), slices.Clone(allNew)
	// A choice between one schema and null is how some libraries write an optional value.
	isPlain := countNotNull(allOld) <= 1 && countNotNull(allNew) <= 1
	for _, belongTogether := range []func(old, new *alternative) bool{
		func(old, new *alternative) bool { return old.value == new.value },
		func(old, new *alternative) bool { return old.label == new.label && haveSameProperties(old, new) },
		func(old, new *alternative) bool { return old.label == new.label },
		func(old, new *alternative) bool { return isPlain && old.label != "null" && new.label != "null" },
	} {
		olds = slices.DeleteFunc(olds, func(old *alternative) bool {
			at := slices.IndexFunc(news, func(new *alternative) bool { return belongTogether(old, new) })
			if at < 0 {
				return false
			}
			inner := place
			if !isPlain {
				inner += "(" + old.label + ")"
			}
			fields = append(fields, c.keywords(inner, old.keywords, news[at].keywords)...)
			news = slices.Delete(news, at, at+1)
			return true
		})
	}
	for _, old := range olds {
		field := changed(c.path(place, ""), old.value, "").saying("can no longer be " + old.label)
		fields = append(fields, field.breakingIf(!c.isResult && !c.anyFits([]*alternative{old}, allNew)))
	}
	for _, new := range news {
		added := c.outline(place+"("+new.label+")", "", new.value)
		added[0].Path, added[0].What = c.path(place, ""), "can now be "+strings.TrimPrefix(added[0].What, ", ")
		added[0].Breaking = c.isResult && !c.anyFits(allOld, []*alternative{new})
		fields = append(fields, added...)
	}
	return fields
}

// anyFits reports whether some new alternative can take the place of some old one without breaking a caller.
func (c *schemaComparison) anyFits(olds, news []*alternative) bool {
	for _, old := range olds {
		for _, new := range news {
			if c.takeStep() && !breaks(c.keywords("", old.keywords, new.keywords)) {
				return true
			}
		}
	}
	return false
}

func countNotNull(alternatives []*alternative) (count int) {
	for _, each := range alternatives {
		if each.label != "null" {
			count++
		}
	}
	return count
}

func haveSameProperties(old, new *alternative) bool {
	a, b := membersOf(old.keywords["properties"]), membersOf(new.keywords["properties"])
	return len(a) == len(b) && len(namesIn(a, b)) == len(a)
}
