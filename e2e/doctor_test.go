package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

func TestDoctorShowsWhatWorksAndNamesTheFixes(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, cartProject)
	repo.Env = append(repo.Env, "HOME="+t.TempDir())
	before := repo.State()
	well := repo.Gutcheck("doctor")
	assert.Equal(t, 0, well.Code, well.Stdout)
	assert.Regexp(t, `(?s)✓ git +2\.\d+.*✓ confinement.*✓ language +javascript: 1 source and 1 test files\n`+
		`✓ runner +node in \.: node \d+\.\d+\.\d+\n- hooks +No gutcheck hook is installed`, well.Stdout)
	assert.Equal(t, before, repo.State())

	repo.Gutcheck("install", "--claude")
	assert.Regexp(t, `✓ hooks +Claude Code: ok`, repo.Gutcheck("doctor").Stdout)

	repo.Write("web/package.json", `{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "4"}}`)
	repo.Write("web/a.test.js", `import { test } from "vitest";`)
	repo.Write("src/test/java/ATest.java", "class ATest {}")
	repo.Write(".gutcheck-off", "")
	ill := repo.Gutcheck("doctor")
	assert.Equal(t, 1, ill.Code)
	assert.Regexp(t, "✗ runner +vitest in web: .*not installed.*run `npm install`", ill.Stdout)
	assert.Regexp(t, `✗ language +java: 0 source and 1 test files, and no runner was found\n +Set runner .* maven, gradle`, ill.Stdout)
	assert.Regexp(t, `(?s)✗ hooks.*\.gutcheck-off turns the hooks off: delete it.*3 things to fix`, ill.Stdout)

	repo.Write("gutcheck.toml", "sincee = 'main'")
	assert.Regexp(t, `✗ settings .*did you mean "since"`, repo.Gutcheck("doctor").Stdout)
	repo.Env = append(repo.Env, "PATH="+t.TempDir())
	assert.Regexp(t, `✗ git .*install git 2\.31`, repo.Gutcheck("doctor").Stdout)
}
