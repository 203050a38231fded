package config

import (
	"slices"
	"strings"
	"testing"
)

func TestSnippetsAreReadBackFromEachClientsFile(t *testing.T) {
	const address, token = "http://127.0.0.1:43210/mcp", "ABC234"
	files := map[string]string{
		"Codex": "~/.codex/config.toml", "Cursor": "~/.cursor/mcp.json", "Gemini CLI": "~/.gemini/settings.json",
		"VS Code": "@/Code/User/mcp.json", "OpenCode": "~/.config/opencode/opencode.json", "Other": "~/.claude.json",
	}
	for _, snippet := range Snippets(address, token) {
		t.Run(snippet.Client, func(t *testing.T) {
			if snippet.Client == "Claude Code" {
				_, last, _ := strings.Cut(snippet.Text, "\n")
				words, err := Split(last)
				want := []string{"mcpview", address, "--header", "Authorization: Bearer " + token}
				if err != nil || !slices.Equal(words[5:], want) {
					t.Errorf("the command is %q, %v", words, err)
				}
				return
			}
			m := newMachine(t)
			m.write(files[snippet.Client], snippet.Text)
			target, err := m.find("mcpview").Target()
			if err != nil || target.URL != address || target.Header.Get("Authorization") != "Bearer "+token {
				t.Errorf("%s\ngives %s, %v, %v", snippet.Text, target.URL, target.Header, err)
			}
		})
	}
}
