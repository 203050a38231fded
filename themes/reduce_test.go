package themes

import "testing"

func TestIn256ColoursAddedAndRemovedWordsDiffer(t *testing.T) {
	for _, name := range []string{"dark", "light"} {
		theme := mustLoad(t, name, "")
		theme.ReduceTo256()
		if theme.AddedWord.Foreground == theme.RemovedWord.Foreground {
			t.Errorf("%s: both are %v", name, theme.AddedWord.Foreground)
		}
	}
}
