package config

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/confine"
)

func TestMistakesInTheUsersOwnSettingsAreNamed(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", folder)
	t.Setenv(confine.UnconfinedEnv, "")
	require.NoError(t, os.Mkdir(filepath.Join(folder, "gutcheck"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "gutcheck", "settings.toml"), []byte("unconfine = true"), 0o600))
	_, err := Load(folder)
	assert.ErrorContains(t, err, `settings.toml: unknown key "unconfine": did you mean "unconfined"?`)
	t.Setenv(confine.UnconfinedEnv, "please")
	_, err = Load(folder)
	assert.ErrorContains(t, err, "set it to 1 or 0")
}

func TestAllowOnlyKeepsWhatFlagsAllow(t *testing.T) {
	var then, now Config
	now.Options.AllowConnect = []string{"flag:1"}
	require.NoError(t, then.MergeFile(File{"/app/gutcheck.toml", `allow-connect = ["old:2"]`}, "/app", nil))
	require.NoError(t, now.MergeFile(File{"/app/gutcheck.toml", "allow-connect = [\"new:3\"]\nallow-write = [\"~\"]"}, "/app", nil))
	assert.True(t, now.AllowOnly(then))
	assert.Equal(t, []string{"flag:1", "old:2"}, now.Options.AllowConnect)
	assert.Empty(t, now.Options.AllowWrite)
	assert.False(t, now.AllowOnly(then))
}

func TestConsentIsSavedAndTakenBackBesideTheUsersComments(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", folder)
	t.Setenv(confine.UnconfinedEnv, "")
	path, err := SaveUnconfined(true)
	require.NoError(t, err)
	for before, after := range map[string]string{
		"# mine":                               "unconfined = %t\n# mine",
		"# mine\r\nunconfined=false # why\r\n": "# mine\r\nunconfined=%t # why\r\n",
		"# unconfined = true\n":                "unconfined = %t\n# unconfined = true\n",
	} {
		require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
		for _, allowed := range []bool{true, true, false} {
			_, err := SaveUnconfined(allowed)
			require.NoError(t, err)
			loaded, err := Load(folder)
			require.NoError(t, err)
			assert.Equal(t, allowed, loaded.Options.Unconfined)
			saved, _ := os.ReadFile(path)
			assert.Equal(t, fmt.Sprintf(after, allowed), string(saved))
		}
	}
	require.NoError(t, os.WriteFile(path, []byte("unconfine = true"), 0o600))
	_, err = SaveUnconfined(true)
	assert.ErrorContains(t, err, "unknown key")
}
