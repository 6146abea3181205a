package e2e_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/internal/fixture"
)

// secretMark is in each secret of the projects in testdata/secrets. Each has a hollow test of a function that returns
// the token in the environment, and a sound test of one that is given the password in .env.
const secretMark = "k7Qz93Lm"

func TestSecretsAreNeitherShownNorStored(t *testing.T) {
	for _, language := range []string{"javascript", "python", "go", "rust", "jvm"} {
		t.Run(language, func(t *testing.T) {
			archive, err := os.ReadFile(filepath.Join("testdata", "secrets", language+".txtar"))
			require.NoError(t, err)
			a := agent{shop: shop{fixture.New(t, "commit: no\n"+string(archive)+"-- base/.gitignore --\n.env\n"), t}, client: "claude"}
			cache := t.TempDir()
			a.Write(".env", "DB_PASSWORD=pw"+secretMark+"x1\n")
			a.Env = append(a.Env, "API_TOKEN=tk"+secretMark+"y2", "GUTCHECK_CACHE_DIR="+cache)

			probe := []string{"--since=HEAD", "--no-self-check", "--verbose", "--format=json"}
			first := a.Gutcheck(probe...)
			require.Equal(t, 1, first.Code, first.Stderr)
			assert.Contains(t, first.Stdout, "[secret API_TOKEN]")
			assert.Contains(t, first.Stdout, "[secret DB_PASSWORD]")
			assert.NotContains(t, first.Stdout, `"assertion":`, "no hint pins a secret")
			assert.NotContains(t, first.Stdout+first.Stderr, secretMark)
			for _, format := range report.Formats() {
				assert.NotContains(t, a.want(1, append(probe, "--format="+format)...), secretMark, format)
			}
			answer := a.pipe("'"+fixture.Binary(t)+"' gate --harness=claude --no-self-check", a.payload("stop"))
			assert.Contains(t, answer, `"decision":"block"`)
			assert.NotContains(t, answer, secretMark)

			for _, dir := range []string{cache, filepath.Join(a.Dir, ".git", "gutcheck")} {
				assert.Empty(t, filesHolding(t, dir, secretMark))
			}
			for _, dir := range []string{cache + "/repos", cache + "/copies", a.Dir + "/.git/gutcheck"} {
				info, err := os.Stat(dir)
				require.NoError(t, err)
				assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm(), dir)
			}
		})
	}
}

func filesHolding(t testing.TB, dir, text string) []string {
	t.Helper()
	var found []string
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
				found = append(found, path)
			}
		}
		return nil
	}))
	return found
}

func TestSecretsStayOutOfErrorsAndTheLogOfCommands(t *testing.T) {
	s := newShop(t)
	s.addTotal(soundTotal)
	s.Write(".env", "DB_PASSWORD=pw"+secretMark+"x1\n")
	for _, command := range []string{"--since=HEAD", "crap"} {
		said := s.want(2, command, "--verbose", "--build-command", "cat .env; echo pw"+secretMark+"x1; false")
		assert.Contains(t, said, "DB_PASSWORD=[secret DB_PASSWORD]")
		assert.NotContains(t, said, secretMark)
	}
}
