package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

func TestPackagesWorkOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "dpkg-deb", "objdump")
	fixture.Binary(t) // ties this test's cached result to the sources
	repo, place := fixture.New(t, cartProject), t.TempDir()
	inPlace := func(script string) string { return repo.Shell("cd " + proc.Quote(place) + "\n" + script) }
	script := proc.Quote(filepath.Join(fixture.Root(), "scripts", "package"))
	inPlace(`DIST="$PWD/dist" ` + script + ` v1.2.3-rc.1
		dpkg-deb --extract dist/gutcheck_1.2.3-rc.1_*.deb deb
		mkdir archive && tar -xzf dist/gutcheck_1.2.3-rc.1_linux_*.tar.gz -C archive --strip-components=1`)
	assert.Regexp(t, `^Version: 1.2.3~rc.1\nDepends: git \(>= 1:2.31\), libc6 \(>= 2\.\d+[.\d]*\)\n$`, inPlace("dpkg-deb --field dist/*.deb Version Depends"))
	assert.Contains(t, inPlace("cat deb/usr/share/bash-completion/completions/gutcheck"), "--since")
	assert.Contains(t, inPlace("cat archive/THIRD_PARTY_NOTICES.txt"), "== github.com/spf13/pflag")
	for _, binary := range []string{"deb/usr/bin/gutcheck", "archive/gutcheck"} {
		assert.Equal(t, "gutcheck 1.2.3-rc.1\n", inPlace(binary+" --version"))
		result := runBash(t, repo, proc.Quote(filepath.Join(place, binary))+" --since base", map[string]string{"GUTCHECK_CACHE_DIR": t.TempDir()})
		require.Equal(t, 1, result.Code, result.Stderr)
		assert.Contains(t, result.Stdout, cartSummary)
	}
	assert.Contains(t, runBash(t, repo, script+" latest", nil).Stderr, "is not a version")
}
