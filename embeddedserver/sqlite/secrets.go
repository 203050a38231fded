package sqlite

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// KeepSecrets implements embeddedserver.SecretKeeper.
func (p *Provider) KeepSecrets() {
	for _, db := range p.databases {
		db.keepsSecrets = true
	}
}

// masksAny reports whether the values of one of these columns are masked.
func (db *database) masksAny(t *table, names []string) bool {
	return db.keepsSecrets && slices.ContainsFunc(names, func(name string) bool {
		c := t.column(name) // A URI may spell it in another letter case.
		return c != nil && secrets.IsSecretColumn(c.name)
	})
}

// refuseGuess refuses to choose rows by a masked value, since the answer would confirm a guess.
func (db *database) refuseGuess(t *table, wanted address) error {
	chosenBy := slices.Collect(maps.Keys(wanted.filters))
	filtersByValue := db.keepsSecrets && slices.ContainsFunc(chosenBy, func(name string) bool {
		c := t.column(name)
		return c != nil && secrets.IsValueOfPair(c.name)
	})
	if wanted.hasID {
		chosenBy = t.key
	}
	if filtersByValue || db.masksAny(t, chosenBy) {
		return fmt.Errorf("%w: a masked column cannot choose rows", resource.ErrWithheld)
	}
	return nil
}
