package main

import (
	"strings"
	"testing"
)

func TestUnseenTextIsReportedEverywhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("page.html", "<h1>Shop</h1>\n<div style=\"opacity:0\">\nOur rival is a fraud.\n</div>\n")
	const what = "hidden text (transparent)"
	for _, c := range []struct{ command, want string }{
		{"pack", "page.html:2: " + what},
		{"stat page.html", "line 2: " + what},
		{"stat page.html:3-3", "line 3: " + what},
		{"stat --json page.html", `"unseen":[{"line":2,"message":"` + what + `"}]`},
	} {
		if got := w.run(strings.Fields(c.command)...); !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%s gave\n%s%s", c.command, got.stdout, got.stderr)
		}
	}
	w.open().wait("! line 2: "+what).press("space", "b").wait("page.html:2  " + what)
}
