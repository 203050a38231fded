package resource

import (
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// MCP Apps are web pages that a host shows to the user beside a tool's result. mcpview never runs them.

// AppPageType is the MIME type of an app's page.
const AppPageType = "text/html;profile=mcp-app"

// IsAppPage reports whether the resource is the page of an app. A model never sees one.
func (r *Resource) IsAppPage() bool { return strings.HasPrefix(r.URI, "ui://") }

// AppRequests is what a page asks of the host that would run it.
type AppRequests struct {
	// Domains are those that it may contact or load from, each once.
	Domains []string
	// Permissions are such as "camera".
	Permissions []string
}

// ParseAppRequests reads the _meta of a page's entry or content, which may be nil.
func ParseAppRequests(meta []byte) (requests AppRequests) {
	ui, seen := lenient.Value(meta).Get("ui"), map[string]bool{}
	for _, domains := range ui.Get("csp").Members() {
		for _, domain := range domains.Words() {
			if !seen[domain] {
				seen[domain] = true
				requests.Domains = append(requests.Domains, domain)
			}
		}
	}
	for name, value := range ui.Get("permissions").Members() {
		if !value.Absent() && value != "false" {
			requests.Permissions = append(requests.Permissions, name)
		}
	}
	return requests
}
