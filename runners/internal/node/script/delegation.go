package script

import (
	"slices"
	"strings"
)

// Delegated is the Program of a call that runs a script in other packages of the workspace.
// Its Args are that script's name, and then what is passed to it.
const Delegated = "(workspace)"

var (
	choosersWithValue = Options{"--filter": One, "-F": One, "--filter-prod": One, "--workspace": One, "-w": One, "--dir": One, "-C": One, "--prefix": One}
	chooserFlags      = []string{"-r", "--recursive", "-ws", "--workspaces", "-m"}
)

// choosesPackages reports whether a package manager is told to leave the package that it was called in.
func choosesPackages(manager string, args []string) bool {
	own, _ := cut(args, "--")
	flags, operands := Split(own, choosersWithValue)
	if manager == "yarn" {
		return len(operands) > 0 && (operands[0] == "workspaces" || operands[0] == "workspace")
	}
	if manager != "npm" { // the others pass on what follows the script's name
		if named := slices.IndexFunc(operands, func(word string) bool { return word != "run" }); named >= 0 {
			flags, _ = Split(own[:slices.Index(own, operands[named])], choosersWithValue)
		}
	}
	return slices.ContainsFunc(flags, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		_, isChooser := choosersWithValue[name]
		return isChooser || slices.Contains(chooserFlags, name)
	})
}

// delegate takes every word that may be a script's name for one: a package knows which of them it has.
func (s scope) delegate(program string, args []string) []Command {
	own, passed := cut(args, "--")
	_, names := Split(own, choosersWithValue)
	if program == "nx" {
		names = append(names, Values(own, "--target", "--targets")...)
		names = slices.Compact(strings.Split(strings.Join(names, ","), ","))
	}
	var commands []Command
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "run" }) {
		if _, task, isQualified := strings.Cut(name, "#"); isQualified {
			name = task
		}
		commands = append(commands, Command{Program: Delegated, Args: append([]string{name}, passed...), Env: s.env, Dir: s.dir, Scripts: s.calling})
	}
	return commands
}
