package task

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/git"
)

const lookedAt = `-- base/.gitignore --
.env
node_modules
*.lcov
-- base/a.mjs --
one
-- base/src/coverage/b.mjs --
two
-- .env --
KEY=1
-- node_modules/left/index.js --
-- coverage/all.lcov --
`

func TestOnlyAnUntouchedWorkTreeSparesAskingGit(t *testing.T) {
	fixture.Need(t, "git")
	for script, want := range map[string]bool{
		"mkdir src/__pycache__; echo 1 >src/__pycache__/a.pyc": true,
		"echo 1 >>coverage/all.lcov":                           true,

		"cp -p a.mjs ../a; echo uno >a.mjs; touch -r ../a a.mjs": false,
		"echo dos >src/coverage/b.mjs":                           false,
		"echo KEY=2 >.env":                                       false,
		"rm a.mjs":                                               false,
		"mv a.mjs c.mjs":                                         false,
		"mkdir new; echo 1 >new/c.mjs":                           false,
		"echo 1 >coverage/c.mjs":                                 false,
		"mkdir .cache; echo 1 >.cache/c.mjs":                     false,
		"mkdir node_modules/right":                               false,
		"git add -f .env":                                        false,
		"echo c.mjs >>.git/info/exclude":                         false,
	} {
		t.Run(script, func(t *testing.T) {
			project := fixture.New(t, lookedAt)
			t.Setenv("GUTCHECK_CACHE_DIR", t.TempDir())
			repo, err := git.Open(t.Context(), project.Dir)
			require.NoError(t, err)
			inputs := Inputs(t.Context(), repo)
			require.True(t, Untouched(repo, inputs))
			require.False(t, Untouched(repo, "those of another session"))
			project.Shell(script)
			assert.Equal(t, want, Untouched(repo, inputs))
		})
	}
}
