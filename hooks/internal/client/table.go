package client

var table = []Client{claude, codex, cursor, copilot, antigravity, gemini, qwen, droid, kiro, opencode, amp}

const subagentStop = "SubagentStop"

var typed = [][2]string{{"type", "command"}}

// grouped is Claude Code's layout, which others follow.
func grouped(edit func(*Layout)) Layout {
	layout := Layout{
		Section: "hooks", StartEvent: "SessionStart", StopEvent: "Stop", Grouped: true, Fixed: typed, CommandKey: "command", TimeoutKey: "timeout",
	}
	edit(&layout)
	return layout
}

func servers(file string) Servers { return Servers{File: file, UserFile: file, Section: "mcpServers"} }

var claude = Client{
	Name: "claude", Title: "Claude Code", File: ".claude/settings.json", UserFile: ".claude/settings.json", LocalFile: ".claude/settings.local.json",
	Home: Home{"CLAUDE_CONFIG_DIR", ".claude"}, Marks: []string{".claude", "CLAUDE.md"}, UserMark: ".claude",
	Layout:  grouped(func(l *Layout) { l.SubagentEvent = subagentStop }),
	Servers: Servers{File: ".mcp.json", Section: "mcpServers"},
	Trust:   "Trust this folder when Claude Code asks, and start a new session.",
	block:   decision("block"), note: systemMessage, context: sessionContext, projectVariable: "CLAUDE_PROJECT_DIR",
}

// Codex drops a reply to Stop that has any key it does not know.
var codex = Client{
	Name: "codex", Title: "Codex", File: ".codex/hooks.json", UserFile: ".codex/hooks.json", FromMainTree: true,
	Home: Home{"CODEX_HOME", ".codex"}, Marks: []string{".codex"}, UserMark: ".codex", Layout: grouped(func(*Layout) {}),
	Trust: "Trust the project, then approve both hooks in /hooks. A hook whose command changes must be approved again.",
	block: decision("block"), note: systemMessage, context: sessionContext,
}

var cursor = Client{
	Name: "cursor", Title: "Cursor", File: ".cursor/hooks.json", UserFile: ".cursor/hooks.json",
	Marks: []string{".cursor", ".cursorrules"}, UserMark: ".cursor", Servers: servers(".cursor/mcp.json"),
	Layout: Layout{
		Section: "hooks", StartEvent: "sessionStart", StopEvent: "stop", Version: "1", CommandKey: "command", TimeoutKey: "timeout", LimitKey: "loop_limit",
	},
	Trust:   "Trust the workspace.",
	block:   func(reason string) object { return object{"followup_message": reason} },
	context: func(text string) object { return object{"additional_context": text} },
}

var copilot = Client{
	Name: "copilot", Title: "GitHub Copilot", File: ".github/hooks/gutcheck.json", UserFile: ".copilot/hooks/gutcheck.json",
	Home: Home{"COPILOT_HOME", ".copilot"}, UserMark: ".copilot",
	Marks: []string{".github/copilot-instructions.md", ".github/copilot", ".github/instructions", ".github/agents", ".github/hooks"},
	Layout: Layout{
		Section: "hooks", StartEvent: "sessionStart", StopEvent: "agentStop", Version: "1",
		Fixed: typed, CommandKey: "bash", TimeoutKey: "timeoutSec",
	},
	Servers: Servers{File: ".vscode/mcp.json", Section: "servers", Type: "stdio"},
	Trust: "For the CLI and VS Code, trust the folder. For the cloud agent, merge the file into the default branch, " +
		"and put gutcheck on its PATH in copilot-setup-steps.yml.",
	block: decision("block"),
	note: func(reply object, note string) []object {
		return []object{{"type": "progress", "message": note}, reply}
	},
	context: func(text string) object { return object{"additionalContext": text} },
}

// VS Code has no file of its own: it runs the hooks in Copilot's and Claude Code's.
var vscode = Client{
	Name: "vscode", note: systemMessage, context: sessionContext,
	block: func(reason string) object {
		return object{"hookSpecificOutput": object{"hookEventName": "Stop", "decision": "block", "reason": reason}}
	},
}

// Each top-level key of Antigravity's file names a hook, and any other key, such as "version", voids the file.
var antigravity = Client{
	Name: "antigravity", Title: "Antigravity", File: ".agents/hooks.json", UserFile: ".gemini/config/hooks.json",
	Marks: []string{".agents/hooks.json", ".agents/rules", ".agents/workflows", ".agent/rules"}, UserMark: ".gemini/config",
	Layout: Layout{
		Section: "gutcheck", StartEvent: "SessionStart", StopEvent: "Stop",
		Fixed: typed, CommandKey: "command", TimeoutKey: "timeout", InFolder: true,
	},
	Servers: Servers{File: ".agents/mcp_config.json", UserFile: ".gemini/config/mcp_config.json", Section: "mcpServers"},
	Trust:   "Use version 1.1.10 or later, and see in /hooks that it loaded. With agy -p, pass --add-dir.",
	block:   decision("continue"), pass: object{"decision": "allow"},
}

// Gemini takes any exit code above 1 for a block, so without the suffix a missing gutcheck would trap the agent.
var gemini = Client{
	Name: "gemini", Title: "Gemini CLI", File: ".gemini/settings.json", UserFile: ".gemini/settings.json",
	Home: Home{Variable: "GEMINI_CLI_HOME"}, Marks: []string{".gemini", "GEMINI.md"}, UserMark: ".gemini/settings.json",
	Layout: grouped(func(l *Layout) {
		l.StopEvent, l.Commented, l.Milliseconds, l.Suffix = "AfterAgent", true, true, "; exit 0"
		l.Fixed = [][2]string{{"name", "gutcheck"}, typed[0]}
	}),
	Servers: servers(".gemini/settings.json"),
	Trust: "Trust the folder. In GitHub Actions, hooks get only the variables listed in security.environmentVariableRedaction.allowed: " +
		"add those that your tests need, such as JAVA_HOME.",
	block: decision("deny"), note: systemMessage, context: sessionContext, projectVariable: "GEMINI_PROJECT_DIR",
}

var qwen = Client{
	Name: "qwen", Title: "Qwen Code", File: ".qwen/settings.json", UserFile: ".qwen/settings.json",
	Home: Home{"QWEN_HOME", ".qwen"}, Marks: []string{".qwen", "QWEN.md"}, UserMark: ".qwen",
	Layout:  grouped(func(l *Layout) { l.Commented, l.Milliseconds = true, true }),
	Servers: servers(".qwen/settings.json"),
	Trust:   "Trust the folder, and start a new session.",
	block:   decision("block"), note: systemMessage, context: sessionContext, projectVariable: "QWEN_PROJECT_DIR", turns: overflagged,
}

var droid = Client{
	Name: "droid", Title: "Factory Droid", File: ".factory/hooks.json", UserFile: ".factory/hooks.json",
	Hides: []string{"hooks/hooks.json", "settings.json"}, Marks: []string{".factory"}, UserMark: ".factory",
	Layout:  grouped(func(l *Layout) { l.Section = "" }),
	Servers: servers(".factory/mcp.json"),
	Trust:   "Start a new session, and see in /hooks that they loaded.",
	block:   decision("block"), note: systemMessage, context: sessionContext, projectVariable: "FACTORY_PROJECT_DIR",
}

var kiro = Client{
	Name: "kiro", Title: "Kiro CLI", File: ".kiro/hooks/gutcheck.json", UserFile: ".kiro/hooks/gutcheck.json",
	Home: Home{"KIRO_HOME", ".kiro"}, Marks: []string{".kiro"}, UserMark: ".kiro",
	Layout: Layout{
		Section: "hooks", StartEvent: "SessionStart", StopEvent: "Stop", Triggered: true, Version: `"v1"`,
		Fixed: typed, CommandKey: "command", TimeoutKey: "timeout",
	},
	Servers: servers(".kiro/settings/mcp.json"),
	Trust:   "Use version 3 of the CLI. The IDE ignores a stop hook's reply: for that, install with --mcp.",
	block:   decision("block"), PlainContext: true, turns: stopsOnce,
}

var opencode = Client{
	Name: "opencode", Title: "OpenCode", File: ".opencode/plugins/gutcheck.js", UserFile: ".config/opencode/plugins/gutcheck.js", Plugin: true,
	Home: Home{"XDG_CONFIG_HOME", ".config"}, Marks: []string{".opencode", "opencode.json", "opencode.jsonc"}, UserMark: ".config/opencode",
	Servers: Servers{File: "opencode.json", UserFile: ".config/opencode/opencode.json", Section: "mcp", Type: "local", OneList: true},
	Trust:   "Start OpenCode again. opencode run may exit before the verdict: follow it with gutcheck --since.",
	block:   decision("block"), note: systemMessage, context: copilot.context,
}

var amp = Client{
	Name: "amp", Title: "Amp", File: ".amp/plugins/gutcheck.ts", UserFile: ".config/amp/plugins/gutcheck.ts", Plugin: true,
	Marks: []string{".amp"}, UserMark: ".config/amp",
	Servers: Servers{File: ".amp/settings.json", UserFile: ".config/amp/settings.json", Section: "amp.mcpServers"},
	Trust:   "Start Amp again.",
	block:   decision("block"), note: systemMessage, context: copilot.context,
}

func decision(word string) func(string) object {
	return func(reason string) object { return object{"decision": word, "reason": reason} }
}

func systemMessage(reply object, note string) []object {
	reply["systemMessage"] = note
	return []object{reply}
}

func sessionContext(text string) object { return addedContext("SessionStart", text) }

func addedContext(event, text string) object {
	return object{"hookSpecificOutput": object{"hookEventName": event, "additionalContext": text}}
}
