// Package script reads the scripts of a package.json as the commands that they would start. It runs nothing.
package script

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Command is one program that a script starts, with its wrappers taken off.
type Command struct {
	// Program is a bare name, such as "jest" for "node_modules/.bin/jest".
	Program string
	Args    []string
	// NodeFlags are those given to node when it starts Program: "node --flag node_modules/.bin/jest".
	NodeFlags []string
	// Env holds NAME=VALUE entries, the last of a name winning.
	Env []string
	// Dir is where it runs, relative to the package, with forward slashes.
	Dir string
	// Scripts names the scripts that lead to it, outermost first.
	Scripts []string
}

// Package is a package.json's scripts, and the folder in which their patterns and paths are expanded.
type Package struct {
	Folder  string // absolute
	Scripts map[string]string
	// Env and Args are what its caller gives the script that is asked for.
	Env, Args []string
}

// Commands lists what the named script starts, in order, through its "pre" script and the scripts that it calls.
func (p Package) Commands(name string) []Command {
	return scope{Package: p, dir: ".", env: p.Env}.script(name, p.Args)
}

// scope is the state of the shell at one point of a script.
type scope struct {
	Package
	dir     string
	env     []string
	calling []string
}

func (s scope) script(name string, args []string) []Command {
	text, exists := s.Scripts[name]
	if !exists || slices.Contains(s.calling, name) {
		return nil
	}
	before := s.script("pre"+name, nil)
	s.calling = append(slices.Clip(s.calling), name)
	s = s.with("npm_lifecycle_event=" + name)
	for _, arg := range args {
		if quoted, err := syntax.Quote(arg, syntax.LangBash); err == nil {
			text += " " + quoted
		}
	}
	return append(before, s.shell(text)...)
}

func (s scope) shell(text string) []Command {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	var commands []Command
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DeclClause:
			s = s.assign(node.Args)
		case *syntax.CallExpr:
			words := s.words(node.Args)
			switch {
			case len(words) == 2 && words[0] == "cd":
				s.dir = path.Join(s.dir, words[1])
			case len(words) == 2 && words[0] == "set" && isAssignment(words[1]):
				s = s.with(words[1])
			default:
				commands = append(commands, s.assign(node.Assigns).call(words)...)
			}
		default:
			return true
		}
		return false
	})
	return commands
}

func (s scope) with(entries ...string) scope {
	s.env = slices.Concat(s.env, entries)
	return s
}

func (s scope) assign(assigns []*syntax.Assign) scope {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		if value, err := expand.Literal(s.expansion(), assign.Value); err == nil {
			s = s.with(assign.Name.Value + "=" + value)
		}
	}
	return s
}

// words expands as the shell does, and leaves out a word that needs a command's output.
func (s scope) words(words []*syntax.Word) []string {
	var expanded []string
	config := s.expansion()
	for _, word := range words {
		if fields, err := expand.Fields(config, word); err == nil {
			expanded = append(expanded, fields...)
		}
	}
	return expanded
}

func (s scope) expansion() *expand.Config {
	here := filepath.Join(s.Folder, filepath.FromSlash(s.dir))
	return &expand.Config{
		Env:      expand.ListEnviron(slices.Concat(os.Environ(), s.env, []string{"PWD=" + here})...),
		ReadDir2: func(dir string) ([]fs.DirEntry, error) { return os.ReadDir(dir) },
	}
}

// Names lists the scripts whose names match a pattern of npm-run-all, where ":" separates as "/" does in a path.
func (p Package) Names(pattern string) []string {
	slashed := strings.NewReplacer(":", "/", "/", ":")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Scripts)), func(name string) bool {
		if prefix, isDeep := strings.CutSuffix(pattern, "**"); isDeep {
			return !strings.HasPrefix(name, prefix)
		}
		matched, _ := path.Match(slashed.Replace(pattern), slashed.Replace(name))
		return !matched
	})
}
