package client

var table = []Client{claude, codex, cursor, copilot, antigravity, gemini}

var typed = [][2]string{{"type", "command"}}

var claudeLayout = Layout{
	Section: "hooks", StartEvent: "SessionStart", StopEvent: "Stop", Grouped: true,
	Fixed: typed, CommandKey: "command", TimeoutKey: "timeout",
}

var claude = Client{
	Name: "claude", Title: "Claude Code", File: ".claude/settings.json", UserFile: ".claude/settings.json", Layout: claudeLayout,
	Trust: "Trust this folder when Claude Code asks, and start a new session.",
	block: decision("block"), note: systemMessage, context: sessionContext,
}

// Codex drops a reply to Stop that has any key it does not know.
var codex = Client{
	Name: "codex", Title: "Codex", File: ".codex/hooks.json", UserFile: ".codex/hooks.json", Layout: claudeLayout,
	Trust: "Trust the project, then approve both hooks in /hooks. A hook whose command changes must be approved again.",
	block: decision("block"), note: systemMessage, context: sessionContext,
}

var cursor = Client{
	Name: "cursor", Title: "Cursor", File: ".cursor/hooks.json", UserFile: ".cursor/hooks.json",
	Layout: Layout{
		Section: "hooks", StartEvent: "sessionStart", StopEvent: "stop", Versioned: true, CommandKey: "command", TimeoutKey: "timeout",
	},
	Trust:   "Trust the workspace.",
	block:   func(reason string) object { return object{"followup_message": reason} },
	context: func(text string) object { return object{"additional_context": text} },
}

var copilot = Client{
	Name: "copilot", Title: "GitHub Copilot", File: ".github/hooks/gutcheck.json", UserFile: ".copilot/hooks/gutcheck.json",
	Layout: Layout{
		Section: "hooks", StartEvent: "sessionStart", StopEvent: "agentStop", Versioned: true,
		Fixed: typed, CommandKey: "bash", TimeoutKey: "timeoutSec",
	},
	Trust: "For the CLI, trust the folder. For the cloud agent, merge the file into the default branch, " +
		"and put gutcheck on its PATH in copilot-setup-steps.yml.",
	block: decision("block"),
	note: func(reply object, note string) []object {
		return []object{{"type": "progress", "message": note}, reply}
	},
	context: func(text string) object { return object{"additionalContext": text} },
}

// Each top-level key of Antigravity's file names a hook, and any other key, such as "version", voids the file.
var antigravity = Client{
	Name: "antigravity", Title: "Antigravity", File: ".agents/hooks.json", UserFile: ".gemini/config/hooks.json",
	Layout: Layout{
		Section: "gutcheck", StartEvent: "SessionStart", StopEvent: "Stop",
		Fixed: typed, CommandKey: "command", TimeoutKey: "timeout", InFolder: true,
	},
	Trust: "Use version 1.1.10 or later, and see in /hooks that it loaded. With agy -p, pass --add-dir.",
	block: decision("continue"), pass: object{"decision": "allow"},
}

// Gemini takes any exit code above 1 for a block, so without the suffix a missing gutcheck would trap the agent.
var gemini = Client{
	Name: "gemini", Title: "Gemini CLI", File: ".gemini/settings.json", UserFile: ".gemini/settings.json",
	Layout: Layout{
		Section: "hooks", StartEvent: "SessionStart", StopEvent: "AfterAgent", Grouped: true, Commented: true,
		Fixed: [][2]string{{"name", "gutcheck"}, typed[0]}, CommandKey: "command", TimeoutKey: "timeout", Milliseconds: true, Suffix: "; exit 0",
	},
	Trust: "Trust the folder. Gemini CLI warns once of a new hook, and then runs it.",
	block: decision("deny"), note: systemMessage, context: sessionContext,
}

func decision(word string) func(string) object {
	return func(reason string) object { return object{"decision": word, "reason": reason} }
}

func systemMessage(reply object, note string) []object {
	reply["systemMessage"] = note
	return []object{reply}
}

func sessionContext(text string) object {
	return object{"hookSpecificOutput": object{"hookEventName": "SessionStart", "additionalContext": text}}
}
