package ambient

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
)

// incidental matches the variables that say only where gutcheck was started from: which terminal, shell, login or
// agent. The copy sets the temporary folder and the working folder anew.
var incidental = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TMPDIR|TEMP|TMP|COLUMNS|LINES|PS[1-4]|PROMPT_COMMAND|LS_COLORS|LSCOLORS|` +
	`TERM|COLORTERM|COLORFGBG|WINDOWID|WINDOW|STY|GPG_TTY|VTE_VERSION|SECURITYSESSIONID|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|` +
	`SSH_(TTY|CLIENT|CONNECTION|AGENT_PID)|XDG_(SESSION_ID|VTNR|SEAT)|CLAUDECODE|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|ENV_FILE|CODE_(ENTRYPOINT|SESSION_ID|SSE_PORT))|` +
	`(GEMINI|CURSOR)_(PROJECT_DIR|SESSION_ID|TRACE_ID)|CODEX_THREAD_ID|` +
	`(TERM_|LC_TERMINAL|ITERM_|KITTY_|WEZTERM_|ALACRITTY_|GHOSTTY_|KONSOLE_|GNOME_TERMINAL_|WT_|TMUX|ZELLIJ|VSCODE_|STARSHIP_|ATUIN_).*)$`)

// variables is the environment that tests get.
type variables map[string]string

func environment(inherited []string, added map[string]string) variables {
	env := variables{}
	for _, entry := range git.CleanEnv(inherited) {
		if name, value, _ := strings.Cut(entry, "="); !incidental.MatchString(name) {
			env[proc.EnvName(name)] = value
		}
	}
	for name, value := range added {
		env[proc.EnvName(name)] = value
	}
	return env
}

func (env variables) entries() []string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}

// searchPaths lists the folders and archives from which the environment lets tests load code.
func (env variables) searchPaths(tree *source.Tree) []string {
	var paths []string
	for _, name := range []string{"PYTHONPATH", "NODE_PATH", "CLASSPATH"} {
		for _, entry := range filepath.SplitList(env[name]) {
			paths = append(paths, resolve(tree.Root, strings.TrimSuffix(entry, "*")))
		}
	}
	if work := env["GOWORK"]; filepath.IsAbs(work) {
		paths = append(append(paths, work), declaredIn(work)...)
	}
	return paths
}

// folder is the value of a variable, or else a path below the home folder.
func (env variables) folder(name, inHome string) string {
	return cmp.Or(env[name], filepath.Join(cmp.Or(env["HOME"], env["USERPROFILE"]), inHome))
}
