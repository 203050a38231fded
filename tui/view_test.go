package tui

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/mcptest"
)

// dump writes out all that can be reached from a value through the types of tui and its packages.
// It leaves out the preview's pages, which fill their caches when they are first drawn.
func dump(out *strings.Builder, v reflect.Value, seen map[[2]any]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if id := [2]any{v.Pointer(), v.Type()}; !seen[id] {
			seen[id] = true
			dump(out, v.Elem(), seen)
		}
	case reflect.Interface:
		dump(out, v.Elem(), seen)
	case reflect.Struct:
		path := v.Type().PkgPath()
		if !strings.Contains(path, "mcpview/tui") || strings.Contains(path, "tui/preview/") {
			return
		}
		for i := range v.NumField() {
			fmt.Fprintf(out, "\n%s.%s=", v.Type(), v.Type().Field(i).Name)
			dump(out, v.Field(i), seen)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			dump(out, v.Index(i), seen)
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			dump(out, v.MapIndex(key), seen)
		}
	default:
		fmt.Fprint(out, v, " ")
	}
}

func TestViewChangesNothing(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		for i := range 30 {
			server.Put(fmt.Sprintf("demo://%02d", i), fmt.Sprintf("needle\u202e %d\n", i))
		}
		server.PutPrompt(mcptest.Prompt{Name: "ask", Arguments: []mcptest.Argument{{Name: "topic"}}})
		d := drive(t, server).wait("needle", "30 resources")
		state := func() []string {
			var out strings.Builder
			dump(&out, reflect.ValueOf(d.m), map[[2]any]bool{})
			return strings.Split(out.String(), "\n")
		}
		check := func(msg tea.Msg) {
			d.Send(msg)
			d.Pass(time.Second)
			before := state()
			d.m.View()
			for i, after := range state() {
				if after != before[i] {
					t.Fatalf("after %v, View made %s into %s", msg, before[i], after)
				}
			}
		}
		// Each screen in turn, scrolled to its end: context, search, log, servers, themes, help, metadata and a form.
		const script = "ctrl+a j b G tab tab G esc esc ctrl+f n e enter G esc @ g G esc s J J J K esc T G esc " +
			"? G esc i G esc G enter x esc : x esc / 1 esc"
		for _, size := range []tea.WindowSizeMsg{{Width: 100, Height: 16}, {Width: 50, Height: 9}} {
			check(size)
			for name := range strings.FieldsSeq(script) {
				check(keyNamed(name))
			}
		}
	})
}
