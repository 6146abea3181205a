package task

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/ambient"
	"gutcheck/internal/git"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
)

// lastLook is a cache of the latest Inputs of a work tree. Zero bytes part its fields: when the files were listed, the
// inputs, what a glance then showed, and each path that git knew of.
func lastLook(repo git.Repo) string { return filepath.Join(repo.GitDir, "gutcheck", "last-look") }

// Inputs identifies all that a verdict rests on: the files, ignored ones too, installed packages, the environment,
// the runtime and linked dependencies. It is empty if the repository cannot be listed.
func Inputs(ctx context.Context, repo git.Repo) string {
	listed, index := time.Now(), indexStamp(repo)
	known, err := repo.Files(ctx)
	if err != nil {
		return ""
	}
	listing, err := sandbox.Scan(repo.Root, known)
	if err != nil {
		return ""
	}
	listing.Hash()
	around := ambient.Of(listing.Tree, listing.Links()).String()
	inputs := listing.Fingerprint(nil) + around
	slices.Sort(known) // which spares each glance the work
	fields := append([]string{listed.Format(time.RFC3339Nano), inputs, index + listing.Stamps(listed) + around}, known...)
	_ = store.WriteSealed(lastLook(repo), []byte(strings.Join(fields, "\x00"))) // without it the next stop asks git
	return inputs
}

// Untouched reports whether Inputs would give the same again, and a Survey too, at the cost of one walk and no git.
// It may be false although they would.
func Untouched(repo git.Repo, inputs string) bool {
	const beforePaths = 3
	fields := strings.Split(string(store.ReadSealed(lastLook(repo))), "\x00")
	if len(fields) < beforePaths || fields[1] != inputs {
		return false
	}
	index := indexStamp(repo)
	listed, err := time.Parse(time.RFC3339Nano, fields[0])
	if err != nil || !strings.HasPrefix(fields[2], index) {
		return false
	}
	tree := source.NewTree(repo.Root, fields[beforePaths:])
	stamps, links, err := sandbox.Glance(tree, listed)
	return err == nil && fields[2] == index+stamps+ambient.Of(tree, links).String()
}

// indexStamp stands for what decides, outside the work tree, which files git knows of.
func indexStamp(repo git.Repo) (stamp string) {
	for _, path := range []string{filepath.Join(repo.GitDir, "index"), filepath.Join(repo.CommonDir, "info", "exclude")} {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano(), " ")
		}
	}
	return stamp
}
