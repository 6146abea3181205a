package python

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/trial"
)

// postgres starts a server that listens only in the folder that it returns, with a way to query it.
func postgres(t *testing.T) (folder string, query func(database, statement string) string) {
	t.Helper()
	fixture.Need(t, "pg_config")
	programs, err := exec.CommandContext(t.Context(), "pg_config", "--bindir").Output()
	require.NoError(t, err)
	bin := strings.TrimSpace(string(programs))
	fixture.Need(t, filepath.Join(bin, "initdb"))
	folder, err = os.MkdirTemp("", "pg") // t.TempDir is too long for a socket, and closed to other users
	require.NoError(t, err)
	require.NoError(t, os.Chmod(folder, 0o777))
	do := func(program string, args ...string) string {
		command := exec.Command(filepath.Join(bin, program), args...) //nolint:noctx // it also stops the server, after the test
		if command.Dir = folder; os.Geteuid() == 0 {
			const nobody = 65534 // the server refuses root
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return strings.TrimSpace(string(output))
	}
	do("initdb", "-D", "data", "-U", "shop", "--no-sync", "--no-locale", "-E", "UTF8")
	do("pg_ctl", "-D", "data", "-l", "log", "-o", "-F -h '' -p 5432 -k "+folder, "start")
	t.Cleanup(func() {
		do("pg_ctl", "-D", "data", "-m", "immediate", "stop")
		assert.NoError(t, os.RemoveAll(folder))
	})
	return folder, func(database, statement string) string {
		return do("psql", "-XAt", "-h", folder, "-p", "5432", "-U", "shop", "-d", database, "-c", statement)
	}
}

func TestDjangoKeepsToDatabasesOfItsOwnOnAServer(t *testing.T) {
	t.Parallel()
	folder, query := postgres(t)
	for _, name := range []string{"shop", "test_shop"} {
		query("postgres", "CREATE DATABASE "+name)
		query(name, "CREATE TABLE shop_rate AS SELECT 1 AS id, 5 AS value")
	}
	database := `{"ENGINE": "django.db.backends.postgresql", "NAME": "shop", "USER": "shop", "PORT": 5432, "HOST": "` + folder + `"}`
	checkShop(t, database).Close()
	checkShopUnderPytest(t, database)

	s, _ := startShop(t, Django, strings.Replace(shop, "    def run_tests", "    def setup_databases(self, **_): pass\n    def run_tests", 1), database)
	result, tests := run(t, s, trial.Run{Files: shopFiles})
	assert.Contains(t, result.Broken["shop/test_commits.py"], "on the real database")
	assert.Equal(t, map[string]trial.Status{"Plain::test_needs_no_database": trial.Passed}, statuses(tests))

	s, _ = startShop(t, Django, shop+"Rate.objects.all().delete()\n", database)
	result, _ = run(t, s, trial.Run{Files: []string{"shop/tests.py"}})
	assert.Empty(t, result.Broken, "what a file does as it loads goes to the test database")
	s.Close()

	assert.Equal(t, "shop\ntest_shop", query("postgres", "SELECT datname FROM pg_database WHERE datname LIKE '%shop%' ORDER BY 1"))
	assert.Equal(t, []string{"1|5", "1|5"}, []string{query("shop", "TABLE shop_rate"), query("test_shop", "TABLE shop_rate")})
}
