package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommands(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"a.spec.js": "", "b.spec.js": "", ".env.test": "URL=\"a b\"\n", ".nycrc": `{"require": ["esm"]}`} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	others := map[string]string{"unit": "jest -i", "test:a": "ava", "test:b": "mocha", "test:b:deep": "tap", "loop": "npm test"}
	for text, want := range map[string]string{
		"eslint . && jest --ci; tsd || true":                     "eslint . | jest --ci | tsd | true",
		"A=1 cross-env B=$A C='x y' vitest run":                  "A=1 B= C=x y vitest run",
		"export A=1 && B=${A}2 jest && ava":                      "A=1 B=12 jest | A=1 ava",
		"set A=1&& jest":                                         "A=1 jest",
		"A=1 npm run -s unit -- --env 'a b'":                     "A=1 jest -i --env a b",
		"pnpm unit --ci && yarn run test:a && node --run test:b": "jest -i --ci | ava | mocha",
		"yarn jest && pnpm exec ava && npx --yes mocha@11":       "jest | ava | mocha",
		"npm run unit --workspaces && pnpm -r unit -- -i":        "(workspace) unit | (workspace) unit -i",
		"A=1 turbo run --filter=a unit a#b && nx -t c,d":         "A=1 (workspace) unit | A=1 (workspace) b | (workspace) c | (workspace) d",
		"pnpm unit -r esm && bun --filter '*' test":              "jest -i -r esm | (workspace) test",
		"npm run loop": "",
		"run-s test:*": "ava | mocha",
		`concurrently "npm:test:b**" "jest --ci"`:                         "mocha | tap | jest --ci",
		"c8 --reporter lcov --100 node --test":                            "node --test",
		"nyc -i ts-node/register _mocha":                                  "[--require ts-node/register --require esm] mocha",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js -i": "[--experimental-vm-modules] jest -i",
		"node -r ./node_modules/dotenv/config.js ./node_modules/.bin/ava": "[-r ./node_modules/dotenv/config.js] ava",
		"tsx --tsconfig t.json --test 'src/**/*.ts'":                      "TSX_TSCONFIG_PATH=t.json node --import tsx --test src/**/*.ts",
		"mocha *.spec.js none/*.js $(ls) > out.txt 2>&1":                  "mocha a.spec.js b.spec.js none/*.js",
		"dotenv -e .env.test -- jest":                                     "URL=a b jest",
		`cd web && sh -c "jest"`:                                          "web: jest",
		"jest 'unclosed":                                                  "",
	} {
		others["test"] = text
		var lines []string
		for _, command := range (Package{Folder: folder, Scripts: others}).Commands("test") {
			lines = append(lines, render(command))
		}
		assert.Equal(t, want, strings.Join(lines, " | "), text)
	}
}

func render(command Command) string {
	words := slices.DeleteFunc(slices.Clone(command.Env), func(entry string) bool { return strings.HasPrefix(entry, "npm_") })
	if command.Dir != "." {
		words = append(words, command.Dir+":")
	}
	if len(command.NodeFlags) > 0 {
		words = append(words, "["+strings.Join(command.NodeFlags, " ")+"]")
	}
	return strings.Join(slices.Concat(words, []string{command.Program}, command.Args), " ")
}

func TestWithout(t *testing.T) {
	options := Options{"--flag": None, "--one": One, "--many": Many, "--any*": One}
	for args, want := range map[string]string{
		"--flag a --one b c": "a c", "--one=b c": "c", "--many a b --kept c": "--kept c", "--one --kept": "--kept", "--anything a b": "b",
	} {
		assert.Equal(t, strings.Fields(want), Without(strings.Fields(args), options), args)
	}
}

func TestSplitNode(t *testing.T) {
	flags, operands := SplitNode(strings.Fields("--import tsx --test --test-only a --test-name-pattern b --env-file=c d"))
	assert.Equal(t, strings.Fields("--import tsx --test --test-only --test-name-pattern b --env-file=c"), flags)
	assert.Equal(t, []string{"a", "d"}, operands)
}
