package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var completionCases = map[string]string{
	"gutcheck --sin":                "--since",
	"gutcheck compl":                "completion",
	"gutcheck action pu":            "publish",
	"gutcheck action publish --sar": "--sarif-file",
	"gutcheck report --format sa":   "sarif",
	"gutcheck report --sin":         "",
	"gutcheck --json compl":         "",
	"gutcheck --since HEA":          "HEAD",
}

func inShell(t *testing.T, shell, script string) string {
	t.Helper()
	if _, err := exec.LookPath(shell); err != nil {
		t.Skipf("%s is not on PATH", shell)
	}
	cmd := exec.CommandContext(t.Context(), shell, "-c", runWith(t, "", "completion", shell).Stdout+"\n"+script)
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Environ(), "HOME="+cmd.Dir)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	offer, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\t")
	return offer
}

func TestBashCompletes(t *testing.T) {
	complete := func(line string) string {
		return inShell(t, "bash", "COMP_WORDS=("+line+`); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gutcheck; echo "${COMPREPLY[*]}"`)
	}
	for line, want := range completionCases {
		assert.Equal(t, want, complete(line), line)
	}
	assert.Equal(t, "auto always never", complete("gutcheck --color ="))
	assert.Equal(t, "never", complete("gutcheck --color = n"))
}

func TestFishCompletes(t *testing.T) {
	for line, want := range completionCases {
		assert.Equal(t, want, inShell(t, "fish", "function gutcheck; end; complete -C '"+line+"'"), line)
	}
}
