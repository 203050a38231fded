package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
)

// restrictionFields are the fields by which other clients confine a server or hide its tools.
// mcpview honours none, so a definition that has one needs approval.
type restrictionFields struct {
	SandboxEnabled     jsontext.Value `json:"sandboxEnabled"` // VS Code
	IncludeTools       jsontext.Value `json:"includeTools"`   // Gemini CLI
	ExcludeTools       jsontext.Value `json:"excludeTools"`
	DisabledTools      jsontext.Value `json:"disabledTools"` // Windsurf
	CodexEnabledTools  jsontext.Value `json:"enabled_tools"` // Codex
	CodexDisabledTools jsontext.Value `json:"disabled_tools"`
	Tools              jsontext.Value `json:"tools"`           // Copilot CLI
	AvailableTools     jsontext.Value `json:"available_tools"` // Goose
}

// restriction is one such field that is in force.
type restriction struct {
	Field, Value string
	// without says what happens when it is not honoured.
	without string
}

func (s Server) restrictions() (found []restriction) {
	add := func(field string, value jsontext.Value, inactive, without string) {
		value = value.Clone()
		_ = value.Compact(content.LenientJSON) // it was parsed with the file
		if text := string(value); text != "" && text != "null" && text != inactive {
			found = append(found, restriction{field, text, without})
		}
	}
	fields := s.entry.Restrictions
	if !s.isRemote() {
		add("sandboxEnabled", fields.SandboxEnabled, "false", "it runs with no sandbox")
	}
	const anyTool = "any of its tools can be called"
	// An empty list of allowed tools is the strictest of all.
	add("includeTools", fields.IncludeTools, "", anyTool)
	add("enabled_tools", fields.CodexEnabledTools, "", anyTool)
	add("excludeTools", fields.ExcludeTools, "[]", anyTool)
	add("disabledTools", fields.DisabledTools, "[]", anyTool)
	add("disabled_tools", fields.CodexDisabledTools, "[]", anyTool)
	add("available_tools", fields.AvailableTools, "[]", anyTool)
	if s.source.client.listsTools && string(fields.Tools) != `"*"` {
		add("tools", fields.Tools, `["*"]`, anyTool)
	}
	return found
}

// ApprovalReason says why the definition cannot be used without approval, as in "came with
// this folder". It is empty for one that can, and does not change with Approve.
func (s Server) ApprovalReason() string {
	var reasons, fields []string
	if s.FromCheckout() {
		reasons = append(reasons, "came with this folder")
	} else if len(s.projectEnv) > 0 && s.source.scope != named {
		names := strings.Join(slices.Sorted(maps.Keys(s.projectEnv)), ", ")
		reasons = append(reasons, "takes "+names+" from this folder's env file")
	}
	for _, r := range s.restrictions() {
		fields = append(fields, r.Field)
	}
	if len(fields) > 0 {
		reasons = append(reasons, "has "+strings.Join(fields, " and ")+", which mcpview cannot honour")
	}
	return strings.Join(reasons, " and ")
}
