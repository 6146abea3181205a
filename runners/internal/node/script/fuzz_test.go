package script

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{
		`export A=1; cd sub && cross-env B="$A" c8 node -r x --import=y --test a.js | tap`, "npm run other -- -x && yarn test; pnpm -r exec jest",
		"run-s 'o*' && concurrently 'npm:other' \"mocha\"", "dotenv -e a -v B=1 -- nyc --require x npx -y ava", "npm run", "npx", "node -r", "env",
	} {
		f.Add(seed, "vitest run")
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, test, other string) {
		if both := test + other; strings.ContainsAny(both, "*?[") && strings.ContainsAny(both, "/.~$") {
			t.Skip("its patterns may list folders outside the test's own")
		}
		for _, command := range (Package{Folder: folder, Scripts: map[string]string{"test": test, "other": other}}).Commands("test") {
			assert.Equal(t, "test", command.Scripts[0])
			assert.Subset(t, command.Args, Without(command.Args, Options{}))
		}
	})
}
