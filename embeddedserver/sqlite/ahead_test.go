package sqlite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

const numbers = `CREATE TABLE numbers(n INTEGER PRIMARY KEY, value INTEGER);
	WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n+1 FROM c WHERE n < 41) INSERT INTO numbers SELECT n, n FROM c;
	UPDATE numbers SET value = 'text' WHERE n = 20;
	CREATE VIEW backwards AS SELECT * FROM numbers ORDER BY n DESC;
	CREATE VIEW failing AS SELECT n, abs(-9223372036854775807 - (n = 15)) FROM numbers;
	CREATE VIEW runs AS WITH run AS MATERIALIZED (SELECT random() AS run) SELECT run FROM run, numbers;`

// readsAhead waits until the database is old enough for its version to be trusted.
func (s served) readsAhead() {
	servertest.Eventually(s.t, "pages in a row come from one run of the query", func() bool {
		var pages []string
		for offset := 0; offset < 8; offset += 2 {
			pages = append(pages, s.Part(fmt.Sprintf("%sruns?limit=2&offset=%d", shop, offset)).Data)
		}
		return pages[2] == pages[3]
	})
}

func TestPagesOfAViewAreTheSameInOrderAsOutOfIt(t *testing.T) {
	s := serve(t, numbers)
	s.readsAhead()
	describe := func(view string, offset int) string {
		reading, err := s.Read(t.Context(), fmt.Sprintf("%s%s?limit=2&offset=%d", shop, view, offset))
		if err != nil {
			return err.Error()
		}
		meta := resource.ParseMeta(reading.Parts[0].Meta)
		return reading.Parts[0].Data + string(meta.Schema) + meta.Next
	}
	for _, view := range []string{"backwards", "failing"} {
		alone := map[int]string{}
		for offset := 42; offset >= 0; offset -= 2 {
			alone[offset] = describe(view, offset)
		}
		for offset := 0; offset <= 42; offset += 2 {
			if got := describe(view, offset); got != alone[offset] {
				t.Errorf("%s at %d is %s, want %s", view, offset, got, alone[offset])
			}
		}
	}
}

func TestACommitDropsThePagesThatWereReadAhead(t *testing.T) {
	s := serve(t, numbers)
	s.readsAhead()
	for offset := 0; offset < 6; offset += 2 {
		s.Part(fmt.Sprintf("%sbackwards?limit=2&offset=%d", shop, offset))
	}
	s.exec("UPDATE numbers SET value = 'changed'")
	if got := s.Part(shop + "backwards?limit=2&offset=6").Data; !strings.Contains(got, "changed") {
		t.Errorf("got %s", got)
	}
}
