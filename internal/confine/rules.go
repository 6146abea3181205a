package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// rules say what may be written and reached. Their paths have no links in them.
type rules struct {
	Places
	realHome string
	// own are the probe's folders, and allowed the user's additions.
	own, allowed []string
	caches       []cache
	servers      []server
}

func newRules(places Places, access Access) (*rules, error) {
	r := &rules{Places: places}
	if home, err := os.UserHomeDir(); err == nil {
		r.realHome = resolve(home)
	}
	for _, folder := range append([]string{places.Home, places.Temp, places.Cache}, places.Private...) {
		r.own = append(r.own, resolve(folder))
	}
	r.caches = findCaches(places, getenvWith(access.Env))
	for _, path := range access.Write {
		if strings.TrimSpace(path) == "" {
			return nil, errors.New(`allow-write: an empty path names nothing: remove it, or write "." for the repository`)
		}
		r.allowed = append(r.allowed, r.absolute(path))
	}
	for _, name := range access.Connect {
		allowed, err := r.parseServer(name)
		if err != nil {
			return nil, fmt.Errorf("allow-connect: %q %w: write HOST:PORT, as in localhost:5432, or the path of a Unix socket", name, err)
		}
		r.servers = append(r.servers, allowed)
	}
	return r, nil
}

func (r *rules) mayWrite(path string) bool { return inAny(path, r.own) || inAny(path, r.allowed) }

// absolute reads a path of the settings, and shown writes one.
func (r *rules) absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = r.realHome + path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Repo, path)
	}
	return resolve(path)
}

func (r *rules) shown(path string) string {
	switch {
	case within(path, r.Repo):
		return "." + strings.TrimPrefix(path, r.Repo)
	case r.realHome != "/" && within(path, r.realHome):
		return "~" + strings.TrimPrefix(path, r.realHome)
	}
	return path
}

// resolve follows the links in the part of a path that exists.
func resolve(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

func within(path, folder string) bool {
	rest, below := strings.CutPrefix(path, folder)
	return below && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || folder == "/")
}

func inAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
