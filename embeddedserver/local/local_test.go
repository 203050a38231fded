package local

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
)

func TestEachKindOfPathGetsOneProvider(t *testing.T) {
	database := filepath.Join(t.TempDir(), "no-extension")
	db, err := sqlite3.Open(database)
	if err != nil {
		t.Fatal(err)
	}
	if err := db.Exec("create table t(id)"); err != nil || db.Close() != nil {
		t.Fatal("cannot make the database:", err)
	}
	providers, err := Providers(files.Options{}, database, t.TempDir(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer embeddedserver.New(embeddedserver.Options{}, providers...).Close()
	var kinds []string
	for _, provider := range providers {
		kinds = append(kinds, fmt.Sprintf("%T", provider))
	}
	if want := []string{"*files.Provider", "*sqlite.Provider"}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
}

func TestAMissingPathIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	if _, err := Providers(files.Options{}, missing); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("got %v", err)
	}
}
