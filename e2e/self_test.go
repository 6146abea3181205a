package e2e_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/config"
	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
)

func TestOurOwnSettingsKeepGuardsOutOfAllThatWeEmbed(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "go")
	file, err := config.Find(fixture.Root())
	require.NoError(t, err)
	var settings config.Config
	require.NoError(t, settings.MergeFile(file, fixture.Root(), nil))
	excluded, err := catalog.Excluder(settings.Options.Exclude, filepath.ToSlash)
	require.NoError(t, err)

	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}`, "gutcheck/...")
	embedded, err := list.Output()
	require.NoError(t, err)
	require.Contains(t, string(embedded), "Guard.java")
	for _, name := range strings.Fields(string(embedded)) {
		name = strings.TrimPrefix(name, "gutcheck/")
		if _, role := langs.For(name); role == source.Production {
			assert.True(t, excluded(name), "add %s to exclude in gutcheck.toml", name)
		}
	}
}
