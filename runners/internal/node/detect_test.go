package node

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/node/script"
)

type files map[string]string

func (f files) tree(t *testing.T) *source.Tree {
	t.Helper()
	root := t.TempDir()
	var paths []string
	for name, content := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
		if !strings.Contains(name, "node_modules/") && !strings.HasPrefix(name, "dist/") {
			paths = append(paths, name)
		}
	}
	return source.NewTree(root, paths)
}

func testScript(text string) string { return fmt.Sprintf(`{"scripts": {"test": %q}}`, text) }

const nodeTestFile = "import test from 'node:test';"

func TestDetect(t *testing.T) {
	for name, each := range map[string]struct {
		files files
		want  string
	}{
		"the script outranks the rest": {files{
			"package.json": `{"scripts": {"test": "vitest", "test:old": "ava"}, "devDependencies": {"mocha": "1"}}`, "jest.config.js": "",
		}, "vitest:."},
		"two runners":                {files{"package.json": testScript("mocha && borp")}, "mocha:. node:."},
		"Vite+":                      {files{"package.json": `{"scripts": {"test": "vp run unit", "unit": "vp test"}}`}, "vitest:."},
		"bun's own runner":           {files{"package.json": `{"scripts": {"test": "bun run unit", "unit": "bun --bun test src"}}`}, "bun:."},
		"a script through bun":       {files{"package.json": `{"scripts": {"test:all": "bun run --bun vitest"}}`}, "vitest:."},
		"bun:test, with no script":   {files{"a.test.ts": "import 'bun:test'"}, "bun:."},
		"a task of Deno's":           {files{"api/deno.jsonc": `{"tasks": {"test": {"dependencies": ["unit"]}, "unit": "deno test -A",}}`}, "deno:api"},
		"a deno.json for publishing": {files{"deno.json": "{}", "package.json": testScript("jest"), "a.test.js": ""}, "jest:."},
		"a BOM":                      {files{"package.json": "\uFEFF" + testScript("ava")}, "ava:."},
		"a script named alike":       {files{"package.json": `{"scripts": {"test:e2e": "mocha", "test:unit": "jest"}}`}, "jest:."},
		"configuration":              {files{"package.json": `{"devDependencies": {"jest": "1"}}`, ".mocharc.yml": ""}, "mocha:."},
		"behind a launcher":          {files{"package.json": `{"scripts": {"test": "node scripts/test.js"}, "devDependencies": {"jest": "1"}}`}, "jest:."},
		"a plain file":               {files{"package.json": testScript("node test/truncate.js")}, "node:."},
		"a benchmark is no use":      {files{"package.json": testScript("vitest bench")}, ""},
		"a workspace": {files{
			"package.json": testScript("vitest"), "a/package.json": `{"devDependencies": {"vitest": "1"}}`,
			"b/package.json": testScript("jest"), "b/fixtures/c/package.json": testScript("ava"),
		}, "vitest:. jest:b"},
		"a root that only hands on": {files{
			"package.json":   `{"scripts": {"test": "turbo unit"}, "devDependencies": {"jest": "1"}}`,
			"a/package.json": `{"scripts": {"test": "ava", "unit": "mocha"}}`, "a/a.test.js": "",
		}, "mocha:a"},
		"Nx": {files{
			"nx.json": `{"plugins": [{"plugin": "@nx/vitest"}, "@nx/jest/plugin"]}`, "jest.config.ts": "", "package.json": "{}",
			"a/project.json": "{}", "a/vite.config.mts": "({ test: {} })", "b/project.json": "{}", "b/jest.config.ts": "", "b/b.spec.ts": "",
			"c/project.json": `{"targets": {"test": {"executor": "@nx/vite:test"}}}`, "d/project.json": `{"targets": {"test": {"command": "mocha"}}}`,
		}, "vitest:a vitest:c jest:b mocha:d"},
		"no package.json": {files{"lib/a.test.mjs": nodeTestFile}, "node:."},
		"no script":       {files{"web/package.json": "{}", "web/tests/a.js": nodeTestFile, "web/tests/b.js": nodeTestFile}, "node:web"},
		"no tests":        {files{"package.json": "not JSON", "test/a.js": "", "a.js": nodeTestFile}, ""},
	} {
		tree := each.files.tree(t)
		var found []string
		for _, runner := range Runners() {
			for _, dir := range runner.Detect(tree, false) {
				found = append(found, runner.Name()+":"+dir)
			}
		}
		assert.Equal(t, each.want, strings.Join(found, " "), name)
	}
}

func TestDetectWhenForced(t *testing.T) {
	assert.Equal(t, []string{"web"}, mocha.Detect(files{"web/package.json": testScript("jest")}.tree(t), true))
	assert.Equal(t, []string{"."}, nodeTest.Detect(files{"a.js": ""}.tree(t), true))
}

func TestLocate(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not on PATH")
	}
	tree := files{
		"pnpm-lock.yaml": "", "node_modules/jest/package.json": `{"version": "26.6.3"}`, "node_modules/ava/package.json": `{"version": "6.4.1"}`,
	}.tree(t)
	found, err := ava.Locate(t.Context(), tree, "packages/a")
	require.NoError(t, err)
	assert.Contains(t, found.Version, "ava 6.4.1")
	assert.Equal(t, map[string]string{"node_modules": tree.Abs("node_modules")}, found.Links)

	_, err = vitest.Locate(t.Context(), tree, "packages/a")
	require.EqualError(t, err, "packages/a uses vitest, which is not installed in node_modules: run `pnpm install`")
	_, err = jest.Locate(t.Context(), tree, ".")
	require.ErrorContains(t, err, "has jest 26.6.3, and gutcheck needs 27 or later")
}

func TestRepackagedVitest(t *testing.T) {
	const bundled = `{"name": "@voidzero-dev/vite-plus-test", "version": "0.1.24", "bundledVersions": {"vitest": "4.1.8"}}`
	for want, project := range map[string]files{
		"vitest 4.1.8": {"node_modules/vitest/package.json": bundled},
		"vitest 0.3.0": {"node_modules/vitest/package.json": `{"name": "a-fork", "version": "0.3.0"}`},
		"vite-plus-test 4.1.8": {
			"package.json": testScript("vp test"), "node_modules/vitest/package.json": `{"version": "3.0.0"}`,
			"node_modules/vite-plus/package.json":                    `{"dependencies": {"@voidzero-dev/vite-plus-test": "0.1.24"}}`,
			"node_modules/@voidzero-dev/vite-plus-test/package.json": bundled,
		},
		"vitest 5.1.2": {
			"node_modules/vite-plus/package.json":                     `{"dependencies": {"vitest": "5.1.2"}}`,
			"node_modules/vite-plus/node_modules/vitest/package.json": `{"version": "5.1.2"}`,
		},
	} {
		found, err := vitest.installed(project.tree(t).Root, ".")
		require.NoError(t, err)
		assert.Equal(t, want, filepath.Base(found.folder)+" "+found.Version)
	}
}

func TestPackagesAreApartUnlessOneNamesTheOther(t *testing.T) {
	tree := files{
		"package.json": "{}", "packages/db/package.json": `{"name": "@shop/db"}`, "packages/queue/package.json": "{}", "packages/queue/a.ts": "fetch('/db', 'db')",
		"apps/web/package.json": `{"dependencies": {"@shop/db": "*"}}`, "e2e/package.json": "{}", "e2e/setup.ts": "spawn('../apps/web/start')",
	}.tree(t)
	for test, want := range map[string]bool{"packages/queue": true, "apps/web": false, "e2e": false, "test": false, "packages/db/test": false} {
		assert.Equal(t, want, vitest.AreApart(tree, test+"/a.test.ts", "packages/db/index.ts"), test)
	}
}

func TestNxExecutorsAsScripts(t *testing.T) {
	tree := files{
		"nx.json":             `{"targetDefaults": {"@nx/jest:jest": {"options": {"jestConfig": "{projectRoot}/unit.js", "runInBand": true}}}}`,
		"libs/a/project.json": `{"targets": {"test": {"executor": "@nx/jest:jest"}}}`,
		"libs/b/project.json": `{"targets": {"test": {"executor": "@nx/vitest:test", "options": {"configFile": "libs/b/v.ts"}}}}`,
	}.tree(t)
	for dir, want := range map[string][]string{
		"libs/a": {"--config", "libs/a/unit.js", "--runInBand=true"}, "libs/b": {"--root", "libs/b", "--config", tree.Root + "/libs/b/v.ts"},
	} {
		scripts, found := scriptFor(tree, tree.Root, dir)
		command := found.tools[0].commands(scripts, found.scripts)[0]
		assert.Equal(t, want, command.Args)
		assert.Equal(t, "../..", command.Dir)
	}
}

func TestEnginesFindTheirFiles(t *testing.T) {
	project := files{"a.test.ts": "", "src/b_test.tsx": "", "src/c.spec.js": "", "e2e/test.ts": "", "src/__tests__/d.ts": "", ".hidden/e.test.ts": "", "f.ts": ""}
	for _, each := range []struct{ script, config, settings, want string }{
		{"bun test", "", "", "a.test.ts src/b_test.tsx src/c.spec.js"},
		{"bun test --timeout 100 b_ a.", "", "", "a.test.ts src/b_test.tsx"},
		{"bun test ./f.ts ./src", "", "", "f.ts src/b_test.tsx src/c.spec.js"},
		{"bun test", "bunfig.toml", "\uFEFF[test]\r\nroot = 'src'\r\npathIgnorePatterns = '**/*.js'", "src/b_test.tsx"},
		{"deno test -A", "", "", "a.test.ts e2e/test.ts src/__tests__/d.ts src/b_test.tsx"},
		{"deno test --ignore=e2e,src/__tests__ -- f.ts", "", "", "a.test.ts src/b_test.tsx"},
		{"deno test", "deno.json", `{"exclude": ["**/*.tsx"], "test": {"include": ["src/", "f.*"]}}`, "f.ts src/__tests__/d.ts"},
	} {
		own := maps.Clone(project)
		own["package.json"], own[cmp.Or(each.config, "unused")] = testScript(each.script), each.settings
		tree := own.tree(t)
		runner := survey(tree)["."].tools[0]
		command := runner.commands(script.Package{Folder: tree.Root, Scripts: readManifest(tree, ".").scripts}, []string{"test"})[0]
		found := runner.engine.files(&suite{tool: runner, workspace: trial.Workspace{Tree: tree, Root: tree.Root}, dir: ".", args: command.Args})
		assert.ElementsMatch(t, strings.Fields(each.want), found, each.script)
	}
}

func TestNodeTestFiles(t *testing.T) {
	project := files{
		"a.test.js": "", "a.spec.js": nodeTestFile, "test/helper.cjs": "", "test/b.test.ts": nodeTestFile, "test/types.ts": "", "src/contest.js": "",
		"dist/c.test.js": "", "node_modules/d/d.test.js": "", "inner/package.json": testScript("jest"), "inner/e.test.js": "",
	}
	for text, want := range map[string]string{
		"node --test":                           "a.spec.js a.test.js test/b.test.ts test/helper.cjs",
		"node --test dist/":                     "dist/c.test.js",
		"tsx --test '**/*.test.?(c|m)ts'":       "test/b.test.ts",
		"borp -i 'dist/**' --reporter spec":     "a.test.js test/b.test.ts",
		"node a.test.js && node --test *.spec*": "a.spec.js a.test.js",
		"":                                      "a.spec.js test/b.test.ts",
	} {
		project["package.json"] = testScript(text)
		tree := project.tree(t)
		opened, err := nodeTest.Start(t.Context(), trial.Workspace{Tree: tree, Root: tree.Root, State: t.TempDir(), Launcher: &proc.Launcher{}}, ".")
		require.NoError(t, err)
		found, err := opened.TestFiles(t.Context())
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(want), found, text)
	}
}

func TestABrowserScriptRunsBesideTheTestScript(t *testing.T) {
	scripts := `{"scripts": {"test": "vitest", "test:browser": "vitest -c b.ts", "test:browser:watch": "vitest -c c.ts", "test:browsers": "karma"}}`
	assert.Equal(t, []string{"test", "test:browser"}, inspect(files{"package.json": scripts}.tree(t), ".", nil).scripts)
}
