// Package hostlimits knows where hosts cut what a server sends, before their model sees it.
//
// The limits are the hosts' defaults. Each has its source and date, and docs/cost.md lists them.
package hostlimits

// Unit is what a limit counts.
type Unit string

// The units.
const (
	// Characters are counted as JavaScript does, in UTF-16 code units.
	Characters Unit = "character"
	Bytes      Unit = "byte"
	Lines      Unit = "line"
	// Tokens are those of the host's model, so ours only come close.
	Tokens Unit = "token"
)

// Limit is the most that one host passes on.
type Limit struct {
	Host string
	Max  int
	Unit Unit
	// Tail is how much of Max is taken from the end of a text, by a host that cuts out the middle.
	Tail int
	// Outdated is set if the host's current version has another limit.
	Outdated bool
	// Source says where the limit is stated. Date is the month of that source or, if it has none, of the last look.
	Source, Date string
}

// The limits on a tool's description, and on a server's instructions.
var (
	ClaudeCodeDescription = Limit{
		Host: "Claude Code", Max: 4096, Unit: Characters, Source: "its changelog, 2.1.296", Date: "2026-10",
	}
	OldClaudeCodeDescription = Limit{
		Host: "Claude Code before 2.1.296", Max: 2048, Unit: Characters, Outdated: true,
		Source: "its changelog, 2.1.84", Date: "2026-03",
	}

	DescriptionLimits = []Limit{ClaudeCodeDescription, OldClaudeCodeDescription}
)

// The limits on a tool's result. They hold for a resource too, when a tool brings it to the model.
var (
	ClaudeCodeResult = Limit{
		Host: "Claude Code", Max: 25_000, Unit: Tokens, Source: "code.claude.com/docs/en/mcp", Date: "2026-10",
	}
	// GeminiResult holds only for a result that is one piece of text.
	GeminiResult = Limit{
		Host: "Gemini CLI", Max: 40_000, Unit: Characters, Tail: 32_000,
		Source: "scheduler/tool-executor.js in @google/gemini-cli-core 0.61.0", Date: "2026-09",
	}
	OpenCodeResultLines = Limit{Host: "OpenCode", Max: 2000, Unit: Lines, Source: openCodeSource, Date: "2027-01"}
	OpenCodeResultBytes = Limit{Host: "OpenCode", Max: 50 << 10, Unit: Bytes, Source: openCodeSource, Date: "2027-01"}
	// VSCodeResource holds only for a resource, which a result links to or embeds.
	VSCodeResource = Limit{
		Host: "VS Code", Max: 500, Unit: Lines,
		Source: "toolCalling.tsx in microsoft/vscode-copilot-chat at 31acd00", Date: "2026-03",
	}

	ResultLimits = []Limit{ClaudeCodeResult, GeminiResult, OpenCodeResultLines, OpenCodeResultBytes, VSCodeResource}
)

const openCodeSource = "tool/truncate.ts in anomalyco/opencode at 38a041d"
