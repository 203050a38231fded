package config

import "strings"

// Snippet is the few lines that tell one client of a server.
type Snippet struct {
	Client string
	// Where says what to do with Text.
	Where, Text string
}

const jsonHeaders = `  "headers": {"Authorization": "Bearer TOKEN"}` + "\n}}}"

// snippetForms fit in 76 columns. They use the user's files where a project's would be committed with the token.
var snippetForms = []Snippet{
	{claudeCode.name, "Run in the project; the first line clears an earlier address",
		"claude mcp remove mcpview\n" +
			`claude mcp add --transport http mcpview URL --header "Authorization: Bearer TOKEN"`},
	{codex.name, "Add to ~/.codex/config.toml",
		"[mcp_servers.mcpview]\n" + `url = "URL"` + "\n" + `http_headers = { Authorization = "Bearer TOKEN" }`},
	{cursor.name, "Add to ~/.cursor/mcp.json",
		`{"mcpServers": {"mcpview": {` + "\n" + `  "url": "URL",` + "\n" + jsonHeaders},
	{gemini.name, "Add to ~/.gemini/settings.json",
		`{"mcpServers": {"mcpview": {` + "\n" + `  "httpUrl": "URL",` + "\n" + jsonHeaders},
	{vsCode.name, `Add to the mcp.json of "MCP: Open User Configuration"`,
		`{"servers": {"mcpview": {` + "\n" + `  "type": "http", "url": "URL",` + "\n" + jsonHeaders},
	{openCode.name, "Add to ~/.config/opencode/opencode.json",
		`{"mcp": {"mcpview": {` + "\n" + `  "type": "remote", "url": "URL", "oauth": false,` + "\n" + jsonHeaders},
	{"Other", "Add to .mcp.json, or to the host's list of servers",
		`{"mcpServers": {"mcpview": {` + "\n" + `  "type": "http", "url": "URL",` + "\n" + jsonHeaders},
}

// Snippets define a Streamable HTTP server with a bearer token for the common clients. Nothing is escaped, so the
// address and the token must be mcpview's own.
func Snippets(address, token string) []Snippet {
	fill := strings.NewReplacer("URL", address, "TOKEN", token)
	snippets := make([]Snippet, len(snippetForms))
	for i, form := range snippetForms {
		snippets[i] = Snippet{Client: form.Client, Where: form.Where, Text: fill.Replace(form.Text)}
	}
	return snippets
}
