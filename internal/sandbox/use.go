package sandbox

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// everything follows the name of a large folder in Copy.used if all of it is copied. Otherwise the folders listed
// there have their own files copied, and their other folders linked.
const everything = "/**"

// mostOpenings is how often in one probe more of a large folder is copied, before all of it is.
const mostOpenings = 3

func (c *Copy) usedPath() string { return filepath.Join(c.home, "used") }

func (c *Copy) readUsed() {
	content, _ := os.ReadFile(c.usedPath()) // without it, the tests show it again
	c.used, c.openings = map[string]bool{}, map[string]int{}
	for name := range strings.SplitSeq(string(content), "\x00") {
		c.used[name] = true
	}
}

// linksLarge is true of a large folder that stays a link, at least in part. Only confinement makes that safe.
func (c *Copy) linksLarge(e *entry) bool {
	return e.large && !c.used[e.path+everything] && c.jail != nil && c.jail.Protects(e.link)
}

// Use learns from a run with no mutant which large folders will not do as links: those that it was refused a write
// to, and those that the texts about its failures name. It reports whether the next Sync will copy more.
func (c *Copy) Use(refused []trial.Refusal, failures func() []string) bool {
	before := len(c.used)
	for i := range c.listing.entries {
		e := &c.listing.entries[i]
		if !c.linksLarge(e) {
			continue
		}
		known := len(c.used)
		for _, refusal := range refused {
			if file, inTree := strings.CutPrefix(filepath.ToSlash(refusal.Target), "./"); inTree && refusal.Kind == trial.Write {
				for dir := path.Dir(file); source.Within(dir, e.path); dir = path.Dir(dir) {
					c.used[dir] = true
				}
			}
		}
		if len(c.used) > known {
			c.openings[e.path]++
		}
		if c.openings[e.path] > mostOpenings || len(c.used) == known && slices.ContainsFunc(failures(), mention(e.path).MatchString) {
			c.used[e.path+everything] = true
		}
	}
	if len(c.used) == before {
		return false
	}
	c.unfolded = nil
	_ = store.Write(c.usedPath(), []byte(strings.Join(slices.Sorted(maps.Keys(c.used)), "\x00")))
	return true
}

// mention matches a folder's name as part of a path, or as an argument by itself.
func mention(dir string) *regexp.Regexp {
	name := regexp.QuoteMeta(path.Base(dir))
	return regexp.MustCompile(`(^|[\s"'` + "`" + `/])` + name + `/|/` + name + `($|[\s"':` + "`" + `])|[(,/]\s*["']` + name + `["']\s*[,)/]`)
}

// wanted returns the listing's entries, with as much of each large folder as is to be copied.
func (c *Copy) wanted() ([]entry, error) {
	isCopied := func(e entry) bool { return e.large && (c.used[e.path] || !c.linksLarge(&e)) }
	if c.unfolded != nil {
		return c.unfolded, nil
	} else if !slices.ContainsFunc(c.listing.entries, isCopied) {
		return c.listing.entries, nil
	}
	all := &Listing{Tree: c.listing.Tree}
	for _, e := range c.listing.entries {
		found, walk := node{entry: e}, scanner{Listing: all, walkers: newWalkers()}
		if c.linksLarge(&e) {
			walk.staysLinked = func(dir string) bool { return !c.used[dir] }
		}
		if isCopied(e) {
			if err := errors.Join(walk.folder(e.path, &found), walk.walkers.Wait()); err != nil {
				return nil, err
			}
		}
		all.add([]node{found}, nil)
	}
	for i := range all.entries {
		if e := &all.entries[i]; e.mode.IsRegular() && e.digest == (digest{}) {
			e.digest = source.DigestOf(e.stamp.appendTo(nil)) // to read them all would take as long as to copy them
		}
	}
	c.unfolded = all.entries
	c.guardSecrets(all)
	return c.unfolded, nil
}

func (l *Listing) linkTo(name string) node {
	return node{entry: entry{path: name, mode: fs.ModeSymlink, link: l.Tree.Abs(name)}}
}
