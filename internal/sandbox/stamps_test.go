//go:build unix

package sandbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/sandbox"
)

func TestAGlanceSeesWhatBecomesOfSettledFiles(t *testing.T) {
	fixture.Need(t, "git")
	for script, isSeen := range map[string]bool{
		"mkdir src/__pycache__; echo 1 >src/.DS_Store": false,

		"cp -p src/a.txt ../a; echo uno >src/a.txt; touch -r ../a src/a.txt": true,

		"chmod +x src/a.txt":     true,
		"rm src/a.txt":           true,
		"mv src/a.txt src/b.txt": true,
		"mv src lib":             true,
		"echo 2 >build":          true,
		"echo 1 >src/new.txt":    true,
	} {
		t.Run(script, func(t *testing.T) {
			repo := fixture.New(t, "-- base/src/a.txt --\none\n-- base/build --\n1\n")
			t.Setenv("GUTCHECK_CACHE_DIR", t.TempDir())
			_, listing := scan(t, repo)
			onceSettled := time.Now().Add(time.Hour)
			repo.Shell(script)
			stamps, _, err := sandbox.Glance(listing.Tree, onceSettled)
			require.NoError(t, err)
			assert.Equal(t, isSeen, stamps != listing.Stamps(onceSettled))
		})
	}
}
