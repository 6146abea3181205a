package cargo

import (
	"bytes"
	"embed"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
)

//go:embed shim/*.sh
var shims embed.FS

// hasShell is false where the wrappers cannot run. Lints are then not capped, and doctests are not run.
const hasShell = runtime.GOOS != "windows"

func (p *project) targetDir() string { return filepath.Join(p.cache, "target") }

// prepare makes the copy build as the user's tree does, into a private folder.
func (p *project) prepare() error {
	if err := os.MkdirAll(p.targetDir(), 0o755); err != nil {
		return err
	}
	p.seed()
	// Some tests name target/debug/PROGRAM outright. A folder that is already there serves them too.
	_ = os.Symlink(p.targetDir(), p.abs(path.Join(p.dir, "target")))
	p.settings = p.readSettings()
	return errors.Join(p.writeShim("rustc.sh"), p.writeShim("rustdoc.sh"), p.anchorOutsidePaths(), p.restoreLock())
}

// writeShim leaves an equal file alone, since cargo watches the wrapper's time stamp.
func (p *project) writeShim(name string) error {
	content, err := shims.ReadFile("shim/" + name)
	if old, _ := os.ReadFile(filepath.Join(p.cache, name)); err != nil || bytes.Equal(old, content) {
		return err
	}
	return os.WriteFile(filepath.Join(p.cache, name), content, 0o755)
}

var upwardPath = regexp.MustCompile(`\b(?:path|workspace)\s*=\s*("\.\.[^"\n]*"|'\.\.[^'\n]*')`)

// anchorOutsidePaths points the copy's manifests at the dependencies that lie beside the user's repository.
func (p *project) anchorOutsidePaths() error {
	for _, name := range p.Tree.Named(cargotoml.Name) {
		content, _ := os.ReadFile(p.abs(name))
		var edits source.Edits
		for _, match := range upwardPath.FindAllSubmatchIndex(content, -1) {
			if place := path.Join(path.Dir(name), string(content[match[2]+1:match[3]-1])); source.Within(place, "..") {
				edits.Replace(source.Span{Start: match[2], End: match[3]}, tomlString(p.Tree.Abs(place)))
			}
		}
		anchored, err := edits.Apply(content)
		if err == nil && !bytes.Equal(anchored, content) {
			err = store.Write(p.abs(name), anchored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// restoreLock keeps a project with no Cargo.lock from resolving its dependencies anew on every probe.
func (p *project) restoreLock() error {
	lock := p.abs(path.Join(p.dir, "Cargo.lock"))
	if kept, err := os.ReadFile(filepath.Join(p.cache, "Cargo.lock")); err == nil && !exists(lock) {
		return store.Write(lock, kept)
	}
	return nil
}

func (p *project) keepLock() {
	if lock, err := os.ReadFile(p.abs(path.Join(p.dir, "Cargo.lock"))); err == nil {
		_ = store.Write(filepath.Join(p.cache, "Cargo.lock"), lock) // losing it only costs time
	}
}
