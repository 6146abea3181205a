package script

import (
	"slices"
	"strings"
)

// Arity is how many of the words after an option belong to it, when it is not written as --name=value.
type Arity int

// The arities.
const (
	None Arity = iota
	One
	Many // all, up to the next option
)

// Options gives the arity of options by name. A name that ends in "*" is a prefix.
type Options map[string]Arity

func (o Options) find(name string) (arity Arity, found bool) {
	if arity, found = o[name]; found {
		return arity, true
	}
	for key, arity := range o {
		if prefix, isPrefix := strings.CutSuffix(key, "*"); isPrefix && strings.HasPrefix(name, prefix) {
			return arity, true
		}
	}
	return None, false
}

// Without returns the arguments less the given options and their values.
func Without(args []string, options Options) []string {
	var kept []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		arity, found := options.find(name)
		if !found {
			kept = append(kept, args[i])
			continue
		}
		for more := !hasValue && arity != None; more && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"); more = arity == Many {
			i++
		}
	}
	return kept
}

// Values returns what is given for the options of these names, which take one value each.
func Values(args []string, names ...string) []string {
	var values []string
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case hasValue:
			values = append(values, value)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

var nodeOptionsWithValue = Options{
	"-r": One, "--require": One, "--import": One, "--loader": One, "--experimental-loader": One, "-C": One, "--conditions": One,
	"-e": One, "--eval": One, "-p": One, "--print": One, "--env-file*": One, "--disable-warning": One, "--unhandled-rejections": One,
	"--experimental-config-file": One, "--experimental-default-type": One, "--experimental-test-isolation": One, "--watch-path": One,
	"--localstorage-file": One, "--title": One, "--dns-result-order": One,
	"--test-*": One, "--test-only": None, "--test-force-exit": None, "--test-update-snapshots": None, "--test-randomize": None,
}

// SplitNode separates node's own flags, with their values, from its operands.
func SplitNode(args []string) (flags, operands []string) { return Split(args, nodeOptionsWithValue) }

// Split separates flags from operands. withValue names the flags that take the next word.
func Split(args []string, withValue Options) (flags, operands []string) {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			operands = append(operands, args[i])
			continue
		}
		if args[i] != "--" {
			flags = append(flags, args[i])
		}
		if arity, _ := withValue.find(args[i]); arity == One && !strings.Contains(args[i], "=") && i+1 < len(args) {
			i++
			flags = append(flags, args[i])
		}
	}
	return flags, operands
}
