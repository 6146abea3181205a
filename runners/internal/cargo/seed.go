package cargo

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/pelletier/go-toml/v2"
)

// mostSeeded bounds the bytes copied from a target folder that years of builds have filled.
const mostSeeded = 4 << 30

var (
	unitName    = regexp.MustCompile(`^(.+)-([0-9a-f]{16})(\.|$)`)
	errTooLarge = errors.New("the target folder is too large to copy")
)

// seed starts a new private target folder with the dependencies that the user has already built, which are most of
// a first build. Cargo knows those by version and settings, not by place. The repository's own crates are left out,
// since it knows them by time stamps. If anything goes wrong, cargo just builds it all.
func (p *project) seed() {
	users := cmp.Or(p.Launcher.Getenv("CARGO_TARGET_DIR"), "target")
	if !filepath.IsAbs(users) {
		users = filepath.Join(p.Tree.Abs(p.dir), users)
	}
	from, staged := filepath.Join(users, "debug"), filepath.Join(p.cache, "seed")
	if exists(filepath.Join(p.targetDir(), "debug")) || !exists(from) || os.RemoveAll(staged) != nil {
		return
	}
	defer os.RemoveAll(staged)
	if copyUnits(from, staged, p.fetchedUnits(from)) == nil {
		_ = os.Rename(staged, filepath.Join(p.targetDir(), "debug"))
	}
}

// fetchedUnits returns the hashes under which packages from a registry or git were built.
func (p *project) fetchedUnits(built string) map[string]bool {
	var lock struct {
		Package []struct{ Name, Source string }
	}
	_ = toml.Unmarshal(p.Tree.Read(path.Join(p.dir, "Cargo.lock")), &lock)
	isFetched, isLocal := map[string]bool{}, map[string]bool{}
	for _, locked := range lock.Package {
		isFetched[locked.Name], isLocal[locked.Name] = true, isLocal[locked.Name] || locked.Source == ""
	}
	hashes := map[string]bool{}
	units, _ := os.ReadDir(filepath.Join(built, ".fingerprint"))
	for _, unit := range units {
		if match := unitName.FindStringSubmatch(unit.Name()); match != nil && isFetched[match[1]] && !isLocal[match[1]] {
			hashes[match[2]] = true
		}
	}
	return hashes
}

func copyUnits(from, to string, hashes map[string]bool) error {
	room := int64(mostSeeded)
	for _, folder := range []string{".fingerprint", "build", "deps"} {
		entries, _ := os.ReadDir(filepath.Join(from, folder))
		for _, entry := range entries {
			if match := unitName.FindStringSubmatch(entry.Name()); match != nil && hashes[match[2]] {
				if err := copyTree(from, to, path.Join(folder, entry.Name()), &room); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// copyTree keeps time stamps, by which cargo orders a unit after its dependencies.
func copyTree(from, to, top string, room *int64) error {
	return fs.WalkDir(os.DirFS(from), top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := os.Stat(filepath.Join(from, name))
		if err != nil {
			return err
		}
		if *room -= info.Size(); *room < 0 {
			return errTooLarge
		}
		copied := filepath.Join(to, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o755), copyFile(filepath.Join(from, name), copied, info.Mode())); err != nil {
			return err
		}
		return os.Chtimes(copied, info.ModTime(), info.ModTime())
	})
}

func copyFile(from, to string, mode fs.FileMode) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}
