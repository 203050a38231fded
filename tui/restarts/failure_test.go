package restarts

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/screen"
)

func TestWhereRoomIsShortTheFramesGiveWayToTheError(t *testing.T) {
	m := &Model{host: screen.Host{Theme: themes.Default(true)}}
	const frame = "    File \"/usr/local/lib/python3.13/site-packages/tides/tables.py\", line 42, in load\n"
	text := "it last printed:\n" + strings.Repeat(frame, 3) + "  KeyError: 'Bergen'"
	for height, want := range map[int]string{
		20: "/usr/local/lib", 5: `File "…/tides/tables.py", line 42`, 2: "printed:\nKeyError",
	} {
		var got strings.Builder
		lines := m.fitOutput(text, 40, height)
		for _, line := range lines {
			got.WriteString(line.String() + "\n")
		}
		shown := got.String()
		if len(lines) > height || !strings.Contains(shown, want) || !strings.HasSuffix(shown, "KeyError: 'Bergen'\n") {
			t.Errorf("in %d rows, want %q and the error:\n%s", height, want, shown)
		}
	}
}
