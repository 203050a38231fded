package config

// application is a program whose config files mcpview reads. All that is particular to one is in its entry below.
type application struct {
	name, label string
	syntax      syntax
	// userFiles and projectFiles are in order of precedence. The latter are relative to a project's folder.
	userFiles    []place
	projectFiles []string
	// listFiles are files of a project that disable servers, and define none.
	listFiles []string
	// envFiles supply the variables that are not set. They are looked for in the project, and then at home.
	envFiles []string
	// projectVariable is set to the project's folder.
	projectVariable string
	// redirect is the address of a login's callback, for a definition that gives only the port.
	redirect string

	// appendsPath adds a definition's PATH to the inherited one, and expandsTilde takes ~ in arguments for home.
	appendsPath, expandsTilde bool
	// skipsOddEnvLines lets an envFile have lines that are not KEY=VALUE.
	skipsOddEnvLines bool
	// hasBuiltIns is set if an entry with no command or URL is a server that only the client itself can start.
	hasBuiltIns bool
	// hasBareServers is set if a project's file may have its servers at the top, under no key.
	hasBareServers bool
	// listsTools is set if the field tools names the only tools that may be used.
	listsTools bool
}

// place is where one of the user's files is.
type place struct {
	// variable, if it is set, replaces folder.
	variable string
	// folder starts with ~, CONFIG for the system's config folder, or XDG for $XDG_CONFIG_HOME or ~/.config.
	folder string
	// file may have a * in it. It is empty if the variable names the file itself.
	file string
}

// applications are in order of precedence.
var applications = []*application{
	mcpview, claudeDesktop, claudeCode, cursor, vsCode, codex, gemini, devin, windsurf, zed,
	copilot, openCode, cline, kiro, amp, goose,
}

var (
	mcpview = &application{
		name: "mcpview", label: "mcpview", syntax: shellBraces | editorBraces,
		userFiles: []place{{"", "CONFIG/mcpview", settingsFile}},
	}
	// unknown wrote a file that was named with --config.
	unknown = &application{name: "--config", label: "config", syntax: shellBraces | editorBraces}

	claudeDesktop = &application{
		name: "Claude Desktop", label: "claude-desktop",
		userFiles: []place{
			{"LOCALAPPDATA", "", "Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"},
			{"", "CONFIG/Claude", "claude_desktop_config.json"},
		},
	}
	claudeCode = &application{
		name: "Claude Code", label: "claude-code", syntax: shellBraces,
		userFiles:    []place{{"CLAUDE_CONFIG_DIR", "~", ".claude.json"}},
		projectFiles: []string{".mcp.json"},
		listFiles:    []string{".claude/settings.local.json", ".claude/settings.json"},

		projectVariable: "CLAUDE_PROJECT_DIR", hasBareServers: true,
	}
	cursor = &application{
		name: "Cursor", label: "cursor", syntax: editorBraces,
		userFiles:    []place{{"", "~/.cursor", "mcp.json"}},
		projectFiles: []string{".cursor/mcp.json"},

		skipsOddEnvLines: true,
	}
	vsCode = &application{
		name: "VS Code", label: "vscode", syntax: editorBraces,
		userFiles:    []place{{"", "CONFIG/Code/User", "mcp.json"}},
		projectFiles: []string{".vscode/mcp.json"},

		appendsPath: true, expandsTilde: true, skipsOddEnvLines: true,
	}
	codex = &application{
		name: "Codex", label: "codex",
		userFiles:    []place{{"CODEX_HOME", "~/.codex", "config.toml"}},
		projectFiles: []string{".codex/config.toml"},

		redirect: "http://127.0.0.1:%s/callback",
	}
	gemini = &application{
		name: "Gemini CLI", label: "gemini", syntax: shellBraces | shellBare,
		userFiles:    []place{{"", "~/.gemini", "settings.json"}},
		projectFiles: []string{".gemini/settings.json"},
		envFiles:     []string{".gemini/.env", ".env"},
	}
	devin = &application{
		name: "Devin Desktop", label: "devin", syntax: editorBraces | fileBraces,
		userFiles:    []place{{"", "XDG/devin", "mcp_config.json"}, {"", "CONFIG/devin", "mcp_config.json"}},
		projectFiles: []string{".devin/mcp_config.local.json", ".devin/mcp_config.json"},
	}
	windsurf = &application{
		name: "Windsurf", label: "windsurf", syntax: editorBraces | fileBraces,
		userFiles: []place{{"", "~/.codeium/windsurf", "mcp_config.json"}},
	}
	zed = &application{
		name: "Zed", label: "zed",
		userFiles:    []place{{"", "CONFIG/zed", "settings.json"}, {"", "~/.config/zed", "settings.json"}},
		projectFiles: []string{".zed/settings.json"},

		hasBuiltIns: true,
	}
	copilot = &application{
		name: "Copilot CLI", label: "copilot", syntax: shellBraces | shellBare,
		userFiles:    []place{{"COPILOT_HOME", "~/.copilot", "mcp-config.json"}},
		projectFiles: []string{".github/mcp.json"},

		redirect: "http://127.0.0.1:%s/", hasBareServers: true, listsTools: true,
	}
	openCode = &application{
		name: "OpenCode", label: "opencode", syntax: plainBraces,
		userFiles: []place{
			{"OPENCODE_CONFIG", "", ""},
			{"", "XDG/opencode", "opencode.jsonc"},
			{"", "XDG/opencode", "opencode.json"},
			{"", "XDG/opencode", "config.json"},
		},
		projectFiles: []string{
			".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json",
		},

		redirect: "http://127.0.0.1:%s/mcp/oauth/callback",
	}
	cline = &application{
		name: "Cline", label: "cline", syntax: editorBraces,
		userFiles: []place{
			{"CLINE_MCP_SETTINGS_PATH", "", ""},
			{"", "~/.cline/data/settings", "cline_mcp_settings.json"},
			{"", "CONFIG/Code/User/globalStorage/saoudrizwan.claude-dev/settings", "cline_mcp_settings.json"},
		},
	}
	kiro = &application{
		name: "Kiro", label: "kiro", syntax: shellBraces | editorBraces,
		userFiles:    []place{{"", "~/.kiro/settings", "mcp.json"}},
		projectFiles: []string{".kiro/settings/mcp.json"},
	}
	amp = &application{
		name: "Amp", label: "amp", syntax: shellBraces,
		userFiles:    []place{{"", "XDG/amp", "settings.json"}, {"", "XDG/amp", "settings.jsonc"}},
		projectFiles: []string{".amp/settings.json", ".amp/settings.jsonc"},
	}
	goose = &application{
		name: "Goose", label: "goose", syntax: declaredOnly,
		userFiles: []place{
			{"GOOSE_PATH_ROOT", "", "config/config.yaml"},
			{"", "XDG/goose", "config.yaml"},
			{"", "CONFIG/Block/goose/config", "config.yaml"},
		},

		hasBuiltIns: true,
	}
)
