// Package unchecked finds changed code that gutcheck does not read, so that a report never passes it over in silence.
package unchecked

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs"
)

// otherLanguages holds the extensions of source files. Data, markup, styles and settings are not among them.
var otherLanguages = strings.Fields(`.ada .adb .asm .bash .bat .c .cbl .cc .cjsx .clj .cljc .cljs .cls .cmd .cob .coffee .cpp .cr .cs .cshtml
	.cu .cxx .d .dart .el .elm .erl .ex .exs .f .f90 .f95 .fish .fs .fsx .gd .gleam .groovy .h .hh .hpp .hrl .hs .hx .hxx .ino .ipynb .jl .lisp .lua
	.m .ml .mli .mm .mojo .nim .odin .pas .php .pl .pm .ps1 .psm1 .purs .pyx .r .rake .razor .rb .re .res .rkt .s .sc .scala .scm .sh .sol .sql
	.sv .swift .tcl .v .vb .vhd .wat .zig .zsh`)

func inOtherLanguage(file string) bool {
	_, role := langs.For(file)
	return role == source.Foreign && slices.Contains(otherLanguages, strings.ToLower(path.Ext(file))) &&
		!slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "node_modules" || part == "vendor" })
}

func isCode(file string) bool {
	_, role := langs.For(file)
	return role == source.Production || role == source.TestCode || inOtherLanguage(file)
}

// Files lists, sorted, the source files that differ from base and are in another language, in a nested repository or
// outside a sparse checkout. changed is what repo.Changed gave.
func Files(ctx context.Context, repo git.Repo, base string, changed []string) []string {
	absent := repo.OutsideCheckout(ctx, list.Filter(changed, isCode))
	return git.Union(differing(ctx, repo, base, changed, inOtherLanguage), append(absent, InNested(ctx, repo, base, changed)...))
}

// differing leaves out the files that are gone, or were only touched.
func differing(ctx context.Context, repo git.Repo, base string, changed []string, wanted func(string) bool) []string {
	files := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !wanted(file) })
	before, _ := repo.Contents(ctx, base, files) // without them, each counts as changed
	return slices.DeleteFunc(files, func(file string) bool {
		content, err := os.ReadFile(filepath.Join(repo.Root, file))
		old, existed := before[file]
		return err != nil || (existed && string(old) == string(content))
	})
}

// InNested lists the changed source files of submodules and other repositories among the changed paths. A submodule is
// compared with the commit that base records for it, and any other with its own HEAD.
func InNested(ctx context.Context, repo git.Repo, base string, changed []string) []string {
	var files []string
	for _, dir := range changed {
		inner := git.Repo{Root: filepath.Join(repo.Root, dir)}
		if _, err := os.Lstat(filepath.Join(inner.Root, ".git")); err != nil {
			continue
		}
		dir = path.Clean(dir)
		recorded, _ := repo.Run(ctx, "rev-parse", "--verify", "--quiet", base+":"+dir)
		start, err := inner.MergeBase(ctx, recorded)
		if err != nil {
			start, _ = inner.MergeBase(ctx, "HEAD")
		}
		inside, _ := inner.Changed(ctx, start) // one that git cannot read has nothing to list
		for _, file := range append(differing(ctx, inner, start, inside, isCode), InNested(ctx, inner, start, inside)...) {
			files = append(files, path.Join(dir, file))
		}
	}
	return files
}
