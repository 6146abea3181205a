package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFirstSpellingHoldsWhereCaseIsIgnored(t *testing.T) {
	root, paths := t.TempDir(), []string{"src/Cart.js", "Src/tax.js", "caf\u00e9/menu.js", "Nested/"}
	assert.Equal(t, "SRC/cart.js", SpellingOf(root, paths).Of("SRC/cart.js"))
	require.NoError(t, os.Mkdir(filepath.Join(root, ".GIT"), 0o755))
	spelling := SpellingOf(root, paths)
	for name, want := range map[string]string{
		"SRC/cart.js": "src/Cart.js", "Src/tax.js": "src/tax.js", "Src/New.js": "src/New.js", "cafe\u0301/menu.js": "caf\u00e9/menu.js", "nested/": "Nested/",
	} {
		assert.Equal(t, want, spelling.Of(name))
	}
	assert.Equal(t, []string{"Src/tax.js", "other.js", "src/tax.js"}, spelling.Extend([]string{"Src/tax.js", "other.js"}))
}
