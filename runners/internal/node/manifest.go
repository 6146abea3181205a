package node

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"

	"github.com/tailscale/hujson"

	"gutcheck/internal/source"
)

// manifest is what matters here of a folder's package.json, deno.json and Nx project.json.
type manifest struct {
	name string
	// scripts has the tasks and targets too, written as scripts.
	scripts map[string]string
	// mentions holds the names of its dependencies and of its own fields, where runners keep their settings.
	mentions map[string]bool
	// entries are the files that others import.
	entries []string
}

type manifestKey string

var byteOrderMark = []byte("\uFEFF")

// readJSON allows comments and trailing commas. It keeps what it can of a faulty file, which its own tool reports.
func readJSON(content []byte, into any) {
	if text, err := hujson.Standardize(append(bytes.Clone(bytes.TrimPrefix(content, byteOrderMark)), '\n')); err == nil {
		_ = json.Unmarshal(text, into)
	}
}

func readManifest(tree *source.Tree, dir string) manifest {
	return source.Cached(tree, manifestKey(dir), func() manifest {
		var fields map[string]any
		readJSON(tree.Read(path.Join(dir, "package.json")), &fields)
		found := manifest{scripts: denoTasks(tree, dir), mentions: map[string]bool{}, entries: words([]any{fields["exports"], fields["main"], fields["module"]})}
		found.name, _ = fields["name"].(string)
		for _, group := range []any{fields, fields["dependencies"], fields["devDependencies"], fields["peerDependencies"]} {
			for name := range table(group) {
				found.mentions[name] = true
			}
		}
		for name, text := range table(fields["scripts"]) {
			found.scripts[name] = cmp.Or(words(text)...)
		}
		maps.Copy(found.scripts, nxScripts(tree, dir, found.scripts))
		return found
	})
}

func table(setting any) map[string]any {
	entries, _ := setting.(map[string]any)
	return entries
}

// words gives the texts in a setting, however deep.
func words(setting any) (found []string) {
	switch setting := setting.(type) {
	case string:
		return []string{setting}
	case []any:
		for _, each := range setting {
			found = append(found, words(each)...)
		}
	case map[string]any:
		for _, each := range setting {
			found = append(found, words(each)...)
		}
	}
	return found
}
