package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

func TestLintExitCodes(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `
-- web/sound.test.js --
it('adds', () => { expect(add(1, 2)).toBe(3); });
-- web/focused.test.js --
it.only('adds', () => { expect(add(1, 2)).toBe(3); });
`)
	found := repo.Gutcheck("lint", "web", "--format", "github")
	assert.Equal(t, 1, found.Code)
	assert.Contains(t, found.Stdout, "::warning file=web/focused.test.js,line=1")
	assert.Equal(t, 0, repo.Gutcheck("lint", "web/sound.test.js").Code)
	assert.Equal(t, 0, repo.Gutcheck("lint", "--disable", "focused-test").Code)
	missing := repo.Gutcheck("lint", "wbe")
	assert.Equal(t, 2, missing.Code)
	assert.Contains(t, missing.Stderr, "wbe does not exist")
}

func TestTheGateMentionsLintAndLetsGo(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, twoModules)
	repo.Shell(`echo "test('labels again', () => assert.equal(label(3), 'zone 3')); // 1 + 1 = 3" >>test/label.test.mjs`)
	result := repo.Gutcheck("gate", "check")
	assert.Equal(t, 0, result.Code)
	assert.Contains(t, result.Stdout, "test/label.test.mjs:6 wrong-derivation")
}
