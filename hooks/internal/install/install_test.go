package install

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/hooks/internal/client"
	"gutcheck/internal/git"
	"gutcheck/internal/store"
)

func setupFor(t *testing.T, names ...string) Setup {
	s := Setup{Repo: git.Repo{Root: t.TempDir()}, Program: "gutcheck", Out: io.Discard}
	for _, name := range names {
		c, err := client.Named(name)
		require.NoError(t, err)
		s.Clients = append(s.Clients, c)
	}
	return s
}

func write(t *testing.T, s Setup, content string) {
	require.NoError(t, store.Write(filepath.Join(s.Repo.Root, s.Clients[0].File), []byte(content)))
}

func read(t *testing.T, s Setup) string {
	content, err := os.ReadFile(filepath.Join(s.Repo.Root, s.Clients[0].File))
	require.NoError(t, err)
	return string(content)
}

func TestNewFileHasTheClientsShape(t *testing.T) {
	grouped := `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"OPEN","timeout":120}]}],
		"Stop":[{"hooks":[{"type":"command","command":"STOP","timeout":120}]}]}}`
	for name, want := range map[string]string{
		"codex": grouped, "qwen": strings.ReplaceAll(grouped, "120", "120000"),
		"claude": strings.Replace(grouped, `"Stop"`, `"SubagentStop":[{"hooks":[{"type":"command","command":"STOP","timeout":120}]}],"Stop"`, 1),
		"droid":  strings.TrimSuffix(strings.TrimPrefix(grouped, `{"hooks":`), "}"),
		"kiro": `{"version":"v1","hooks":[{"name":"gutcheck-sessionstart","trigger":"SessionStart","action":{"type":"command","command":"OPEN"},"timeout":120},
			{"name":"gutcheck-stop","trigger":"Stop","action":{"type":"command","command":"STOP"},"timeout":120}]}`,
		"cursor": `{"version":1,"hooks":{"sessionStart":[{"command":"OPEN","timeout":120}],"stop":[{"command":"STOP","timeout":120,"loop_limit":null}]}}`,
		"copilot": `{"version":1,"hooks":{"sessionStart":[{"type":"command","bash":"OPEN","powershell":"OPEN","timeoutSec":120}],
			"agentStop":[{"type":"command","bash":"STOP","powershell":"STOP","timeoutSec":120}]}}`,
		"antigravity": `{"gutcheck":{"SessionStart":[{"type":"command","command":"OPEN","timeout":120}],
			"Stop":[{"type":"command","command":"STOP","timeout":120}]}}`,
		"gemini": `{"hooks":{"SessionStart":[{"hooks":[{"name":"gutcheck","type":"command","command":"OPEN; exit 0","timeout":120000}]}],
			"AfterAgent":[{"hooks":[{"name":"gutcheck","type":"command","command":"STOP; exit 0","timeout":120000}]}]}}`,
	} {
		s := setupFor(t, name)
		require.NoError(t, s.Install())
		commands := strings.NewReplacer("OPEN", "gutcheck gate open --harness="+name, "STOP", "gutcheck gate --harness="+name)
		assert.JSONEq(t, commands.Replace(want), read(t, s), name)
		require.NoError(t, s.Uninstall())
		assert.NoFileExists(t, filepath.Join(s.Repo.Root, s.Clients[0].File))
	}
}

func TestUninstallGivesBackTheFileAsItWas(t *testing.T) {
	for name, test := range map[string]struct{ client, content string }{
		"order and numbers":  {"claude", "{\n    \"z\": 1e3,\n    \"a\": \"\\u00e9 <b> && 9007199254740993\"\n}\n"},
		"mark, tabs, CRLF":   {"claude", "\ufeff{\r\n\t\"model\": \"m\"\r\n}"},
		"another's hook":     {"cursor", "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [\n      {\"command\": \"mine gate --hook=x\"}\n    ]\n  }\n}\n"},
		"our other commands": {"antigravity", "{\n  \"gutcheck\": {\n    \"Stop\": [\n      {\"command\": \"gutcheck lint\"}\n    ]\n  }\n}\n"},
		"events at the top":  {"droid", "{\n  \"PreToolUse\": []\n}\n"},
		"one list":           {"kiro", "{\n  \"version\": \"v1\",\n  \"hooks\": [\n    {\"trigger\": \"Stop\"}\n  ]\n}\n"},
		"comments":           {"gemini", "// top\n{\n  /* a */ \"theme\": \"x\" // why\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := setupFor(t, test.client)
			write(t, s, test.content)
			require.NoError(t, s.Install())
			once := read(t, s)
			assert.Equal(t, 1, strings.Count(once, "gate open --harness="+test.client))
			if strings.Contains(test.content, "\r\n") {
				assert.Contains(t, once, "\r\n\t\t\"Stop\": [\r\n")
			}
			require.NoError(t, s.Install())
			assert.Equal(t, once, read(t, s))
			require.NoError(t, s.Uninstall())
			assert.Equal(t, test.content, read(t, s))
		})
	}
}

func TestInstallUpdatesOurHookAndKeepsItsFlagsAndNeighbours(t *testing.T) {
	s := setupFor(t, "claude")
	s.Program, s.Timeout = "'/new place/gutcheck'", 200*time.Second
	write(t, s, `{"hooks":{"Stop":[{"hooks":[{"command":"other"},{"command":"/old/gutcheck gate --strict --hook claude","timeout":5}]}]}}`)
	require.NoError(t, s.Install())
	assert.Contains(t, read(t, s), `[{"command":"other"},{"command":"'/new place/gutcheck' gate --strict --hook claude","timeout":230}]`)
	assert.Equal(t, 2, strings.Count(read(t, s), "--strict"), "a subagent is held to the same terms")
	require.NoError(t, s.Uninstall())
	assert.JSONEq(t, `{"hooks":{"Stop":[{"hooks":[{"command":"other"}]}]}}`, read(t, s))
}

func TestOneMalformedFileStopsEveryWrite(t *testing.T) {
	for content, want := range map[string]string{
		`{"a":`:                 "line 1",
		`[]`:                    "does not hold a JSON object",
		`{"a":[1,]}`:            "comma",
		`{/* c */}`:             "comment",
		`{"hooks":[]}`:          `"hooks" is not an object`,
		`{"hooks":{"Stop":{}}}`: `"hooks.Stop" is not a list`,
	} {
		s := setupFor(t, "codex", "cursor")
		write(t, s, content)
		s.Clients[0], s.Clients[1] = s.Clients[1], s.Clients[0]
		err := s.Install()
		assert.ErrorContains(t, err, ".codex/hooks.json is malformed", content)
		assert.ErrorContains(t, err, want, content)
		assert.NoDirExists(t, filepath.Join(s.Repo.Root, ".cursor"))
	}
}

func TestCheckNamesWhatIsWrongWithTheSettings(t *testing.T) {
	const start = `"sessionStart":[{"command":"gutcheck gate open --harness=cursor"}]`
	const both = `"hooks":{` + start + `,"stop":[{"command":"gutcheck gate --harness=cursor","timeout":30}]}`
	for content, want := range map[string]string{
		`{}`:                         "not installed",
		`{"hooks":{` + start + `}}`:  "lacks one of the two",
		`{` + both + `}`:             `must have "version": 1`,
		`{"version":1,` + both + `}`: "would not wait the 1m30s",
		`{"version":1,"disableAllHooks":true,` + both + `}`: "turns all hooks off",
	} {
		var out strings.Builder
		s := setupFor(t, "cursor")
		s.Out, s.Repo.Prefix = &out, "."
		write(t, s, content)
		assert.False(t, s.Check(t.Context(), true))
		assert.Contains(t, out.String(), want)
	}
}

func TestUserFilesFollowEachClientsVariable(t *testing.T) {
	for _, test := range []struct{ client, variable, file string }{
		{"claude", "CLAUDE_CONFIG_DIR", "settings.json"}, {"codex", "CODEX_HOME", "hooks.json"}, {"copilot", "COPILOT_HOME", "hooks/gutcheck.json"},
		{"gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"}, {"qwen", "QWEN_HOME", "settings.json"}, {"opencode", "XDG_CONFIG_HOME", "opencode/plugins/gutcheck.js"},
	} {
		s, moved := setupFor(t, test.client), t.TempDir()
		s.Home = t.TempDir()
		t.Setenv(test.variable, moved)
		require.NoError(t, s.Install())
		assert.FileExists(t, filepath.Join(moved, test.file))
		assert.NoFileExists(t, filepath.Join(s.Home, s.Clients[0].UserFile))
	}
}

func TestDroidsOlderHooksAreNotHidden(t *testing.T) {
	s := setupFor(t, "droid")
	settings := filepath.Join(s.Repo.Root, ".factory", "settings.json")
	require.NoError(t, store.Write(settings, []byte(`{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`)))
	require.NoError(t, s.Install())
	assert.NoFileExists(t, filepath.Join(s.Repo.Root, ".factory", "hooks.json"))
	s.Clients[0].File = ".factory/settings.json"
	assert.Regexp(t, `(?s)^{"hooks":{"Stop":.*mine.*gate --harness=droid`, read(t, s))
}

func TestAPluginKeepsItsFlagsThroughAFormatter(t *testing.T) {
	s := setupFor(t, "amp")
	write(t, s, "const hooks = {\r\n  start: 'gutcheck gate open --harness=amp',\r\n  stop: '/old/gutcheck gate --harness=amp --strict',\r\n  seconds: 500,\r\n};\r\n")
	require.NoError(t, s.Install())
	assert.Contains(t, read(t, s), `"stop":"gutcheck gate --harness=amp --strict","seconds":500}`)
	write(t, s, "// mine\n")
	assert.ErrorContains(t, s.Install(), "gutcheck did not write it")
	assert.Error(t, s.Uninstall())
	assert.Equal(t, "// mine\n", read(t, s))
}

func TestTheServerIsRegisteredBesideOthers(t *testing.T) {
	for _, test := range []struct{ client, file, before, entry string }{
		{"cursor", ".cursor/mcp.json", "{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n", `"command": "gutcheck",\s+"args": \["mcp"\]`},
		{"copilot", ".vscode/mcp.json", "{\n  // none\n  \"inputs\": []\n}\n", `"servers": {\s+"gutcheck": {\s+"type": "stdio"`},
		{"opencode", "opencode.jsonc", "{\n  \"model\": \"m\"\n}\n", `"type": "local",\s+"command": \["gutcheck", "mcp"\]`},
	} {
		s := setupFor(t, test.client)
		s.Server, s.Clients[0].File = []string{"gutcheck", "mcp"}, test.file
		write(t, s, test.before)
		require.NoError(t, s.Install())
		assert.Regexp(t, test.entry, read(t, s))
		require.NoError(t, s.Uninstall())
		assert.Equal(t, test.before, read(t, s))
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(`{"hooks":{"AfterAgent":[1,null,{"hooks":3}] /* c */ },"hooks":null // d` + "\n}")
	f.Add(`{"a":1 , "hooks":{"SessionStart":[ /* c */ ]} }`)
	gemini, _ := client.Named("gemini")
	f.Fuzz(func(t *testing.T, content string) {
		doc, err := parseDocument([]byte(content), true)
		file := hookFile{doc, gemini, "gutcheck"}
		if err != nil || file.validate() != nil {
			return
		}
		for _, edit := range []func(){func() { file.add(time.Minute) }, func() { file.remove() }} {
			edit()
			file.document, err = parseDocument(file.bytes(), true)
			require.NoError(t, err)
		}
	})
}
