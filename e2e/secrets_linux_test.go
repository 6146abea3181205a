package e2e_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoCopyOfDotenvOutlivesAKill(t *testing.T) {
	s := newShop(t)
	cache := withOwnCache(t, s.Repo)
	s.addTotal(soundTotal)
	s.Write(".gitignore", ".env\n")
	s.Write(".env", "DB_PASSWORD=pw"+secretMark+"x1\n")
	cmd := s.Command("--since=HEAD", "--build-command", "touch building; sleep 300")
	require.NoError(t, cmd.Start())
	assert.Eventually(t, func() bool {
		found, _ := filepath.Glob(filepath.Join(cache, "copies", "*", "w", "*", "building"))
		return len(found) > 0
	}, time.Minute, 20*time.Millisecond)
	assert.Len(t, filesHolding(t, cache, secretMark), 1, "the tests have it")
	require.NoError(t, cmd.Process.Kill())
	_ = cmd.Wait()
	assert.Eventually(t, func() bool { return len(filesHolding(t, cache, secretMark)) == 0 }, time.Minute, 20*time.Millisecond)
	assert.Contains(t, s.Read(".env"), secretMark)
}
