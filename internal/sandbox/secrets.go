package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/secret"
)

// Masker masks the secrets of this process's environment, of Tree.Env and of the ignored files.
func (l *Listing) Masker() *secret.Masker { return secret.New(os.Environ(), l.Tree, l.Ignored) }

// guardSecrets sees to it that the copies of files such as .env go when the copy is closed, or gutcheck is killed.
// They cannot be links: a test may write to them, and some tools refuse or follow a link.
func (c *Copy) guardSecrets(copied *Listing) {
	c.secrets = secret.Files(copied.Tree, copied.ignoredEntries())
	if len(c.secrets) == 0 {
		return
	}
	var paths []string
	for _, file := range c.secrets {
		paths = append(paths, c.abs(file))
	}
	if c.callOffRemoval != nil {
		defer c.callOffRemoval()
	}
	c.callOffRemoval = proc.RemoveOnDeath(paths)
}

func (c *Copy) removeSecrets() {
	if c.callOffRemoval == nil {
		return
	}
	defer c.callOffRemoval()
	if c.entries != nil {
		_, _ = c.compare(addedToo) // logs and build output may repeat them, and the next Sync would remove those anyway
	}
	root, err := os.OpenRoot(c.Root) // a test may have put a link in place of a folder
	if err != nil {
		return
	}
	defer root.Close()
	for _, file := range c.secrets {
		_ = root.Remove(filepath.FromSlash(file))
		for _, built := range builtResources(root, file) {
			_ = root.Remove(filepath.FromSlash(built))
		}
		if name, isPython := strings.CutSuffix(path.Base(file), ".py"); isPython {
			removeBytecode(filepath.Join(c.Cache, "bytecode", filepath.Dir(c.abs(file)), "__pycache__"), name)
		}
	}
}

func removeBytecode(dir, module string) {
	compiled, _ := os.ReadDir(dir) // it may never have been imported
	for _, each := range compiled {
		if strings.HasPrefix(each.Name(), module+".") {
			_ = os.Remove(filepath.Join(dir, each.Name()))
		}
	}
}

// builtResources lists the places to which Maven and Gradle copy a file of src/SET/resources.
func builtResources(root *os.Root, file string) []string {
	module, rest, _ := strings.Cut("/"+file, "/src/")
	set, resource, isResource := strings.Cut(rest, "/resources/")
	if !isResource {
		return nil
	}
	var places []string
	for _, output := range []string{"target/classes", "target/test-classes", "build/resources/" + set} {
		places = append(places, path.Join(".", module, output, resource))
	}
	jars, _ := fs.Glob(root.FS(), path.Join(".", module, "build/libs/*.jar"))
	packaged, _ := fs.Glob(root.FS(), path.Join(".", module, "target/*.jar"))
	return slices.Concat(places, jars, packaged)
}
