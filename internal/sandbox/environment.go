package sandbox

import (
	"maps"
	"os"
	"slices"
	"strings"

	"gutcheck/internal/confine"
	"gutcheck/internal/git"
	"gutcheck/internal/trial"
)

// Environment is this process's own, made safe for processes in the copy, with the user's variables on top.
func (c *Copy) Environment(added map[string]string) []string {
	set := map[string]string{"TMPDIR": c.Temp, "TEMP": c.Temp, "TMP": c.Temp}
	maps.Copy(set, confine.HomeEnv(c.privateHome(), added))
	maps.Copy(set, added)
	// These are inherited when gutcheck itself is run by a test.
	dropped := []string{trial.RunEnv, trial.TestEnv, "NODE_TEST_CONTEXT"}
	env := slices.DeleteFunc(git.CleanEnv(os.Environ()), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, isSet := set[name]
		return isSet || slices.Contains(dropped, name)
	})
	for _, name := range slices.Sorted(maps.Keys(set)) {
		env = append(env, name+"="+set[name])
	}
	return env
}
