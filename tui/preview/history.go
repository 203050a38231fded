package preview

import (
	"slices"

	"github.com/mcpview/mcpview/client/history"
)

// maxDocuments is how many documents have their versions and their place kept.
const maxDocuments = 200

var historyLimits = history.Limits{Bytes: 16_000_000, Versions: 100, Keys: maxDocuments}

// Remember keeps a version of a document that is watched but not shown.
func (m *Model) Remember(doc Document) {
	if doc.Reading != nil {
		m.history.Add(doc.Key, doc.Reading)
	}
}

// Versions is how many versions of a document are kept.
func (m *Model) Versions(key string) int { return len(m.history.Versions(key)) }

// savedPlace is how the user left a document.
type savedPlace struct {
	key      string
	choice   choice
	position position
	// hadLaterPages is set if the position may be past the first page of a table.
	hadLaterPages bool
}

// savedPlaces has those of recent documents, the least recent first.
type savedPlaces []savedPlace

// find returns the zero place, which is the top of the default view, for a document that it does not have.
func (s savedPlaces) find(key string) savedPlace {
	if i := slices.IndexFunc(s, func(place savedPlace) bool { return place.key == key }); i >= 0 {
		return s[i]
	}
	return savedPlace{}
}

func (s *savedPlaces) save(place savedPlace) {
	place.position.folds.outline = nil // it would keep the whole page in memory
	others := slices.DeleteFunc(*s, func(other savedPlace) bool { return other.key == place.key })
	if len(others) == maxDocuments {
		others = slices.Delete(others, 0, 1)
	}
	others = append(others, place)
	*s = others
}
