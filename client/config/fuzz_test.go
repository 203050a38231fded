package config

import (
	"maps"
	"strings"
	"testing"
)

func FuzzEnvFile(f *testing.F) {
	f.Add("export A = 'b\nc' # d\nE=f#g\nH: \"i\\n\"", true)
	f.Add("A=`b` # c\n# d", false)
	f.Fuzz(func(t *testing.T, text string, isOwn bool) {
		text = strings.ReplaceAll(text, "\r", "")
		env, err := parseEnvFile(text, isOwn, false)
		onWindows, windowsErr := parseEnvFile(strings.ReplaceAll(text, "\n", "\r\n"), isOwn, false)
		if !maps.Equal(env, onWindows) || (err == nil) != (windowsErr == nil) {
			t.Fatalf("with LF: %q, %v; with CRLF: %q, %v", env, err, onWindows, windowsErr)
		}
		if strings.ContainsAny(text, "'\x00") {
			return
		}
		if env, err := parseEnvFile("A='"+text+"'\nB=c", true, false); env["A"] != text || env["B"] != "c" {
			t.Fatalf("%q in quotes came back as %q: %v", text, env, err)
		}
	})
}

func FuzzYAML(f *testing.F) {
	f.Add("extensions:\n  a: &a {type: stdio, cmd: x, args: [1, y], envs: {A: b}, timeout: 3, enabled: true}\n" +
		"  b: {<<: *a, type: sse, uri: 'http://a.test', headers: {1: .nan}, env_keys: [K]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		from := &source{client: goose, path: "fuzz", scope: checkout, workspace: "nowhere"}
		for _, server := range from.parseYAML([]byte(text)).Servers {
			if strings.ContainsAny(server.Summary(), "\n\r\x1b") || strings.ContainsAny(server.Definition(), "\r\x1b") {
				t.Errorf("unsafe to print: %q", server.Definition())
			}
		}
	})
}
