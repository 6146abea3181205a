package pnp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/pnp"
)

const script = `const RAW_RUNTIME_STATE =
'{\
  "packageRegistryData": [\
    [null, [[null, {"packageLocation": "./", "packageDependencies": []}]]],\
    ["app", [["workspace:app", {"packageLocation": "./app/", "packageDependencies": [["a", "npm:1"], ["alias", ["b", "virtual:9#npm:2"]], ["peer", null]]}]]],\
    ["a", [["npm:1", {"packageLocation": "../.yarn/cache/a.zip/node_modules/a/"}]]],\
    ["b", [["virtual:9#npm:2", {"packageLocation": "./.yarn/__virtual__/b-9/2/.yarn/cache/b.zip/node_modules/b/"}]]]\
  ]\
}';`

func TestAMovedMapLeadsToTheSamePackages(t *testing.T) {
	for _, text := range []string{script, strings.ReplaceAll(script, "\n", "\r\n")} {
		moved := pnp.Read(pnp.Move([]byte(text), "/home/ada/shop", "/tmp/copies/1/shop", func(onDisk string) bool { return strings.Contains(onDisk, "cache") }))
		assert.Equal(t, "../../../../home/ada/.yarn/cache/a.zip/node_modules/a/", moved.Dependency("app", "a"))
		assert.Equal(t, "./.yarn/__virtual__/b-9/5/home/ada/.yarn/cache/b.zip/node_modules/b/", moved.Dependency("app", "alias"))
		assert.Equal(t, "./app/", moved[[2]any{"app", "workspace:app"}].Location)
		assert.Empty(t, moved.Dependency("app", "peer")+moved.Dependency(".", "a"))
	}
	assert.Empty(t, pnp.Read([]byte(script[:200])))
}
