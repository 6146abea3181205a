// Package jvm is what Java and Kotlin share: the layout of projects, the stubs that guards call, and line mutants.
// Each of the two supplies a Dialect that reads its syntax.
package jvm

import (
	"fmt"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/declared"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Language is a source.Language, a source.Mutator and a source.Marker.
type Language struct{ Dialect }

// Dialect reads and writes the syntax of one JVM language.
type Dialect interface {
	Name() string
	// Extension is that of its source files, with the dot.
	Extension() string
	Read(content []byte) (*Unit, error)
	// Switch returns the text that goes around the original so that mutated takes its place when on is true.
	Switch(kind source.MutationKind, mutated, on string) (before, after string)
	Grammar() blocks.Grammar
	Declared(root *syntax.Node) declared.File
	Imports(root *syntax.Node) []Import
}

// Unit is one parsed file.
type Unit struct {
	Root        *syntax.Node
	Package     string
	Definitions []Definition
	// Tests and Mutants are read on demand, since guards need neither.
	Tests   func() ([]source.Test, map[string]*steps.Node)
	Mutants func() []mutate.Mutant
	// Mark has a block evaluate hit, a call that gives false. It reports whether it can.
	Mark func(found blocks.Found, stub, hit string) (Insertion, bool)
}

// Definition is a function and the way to guard it.
type Definition struct {
	source.Function
	// Guard queues the edits for a guard. It reports false, and queues none, if it has no guard that plain.
	Guard func(edits *source.Edits, guard Guard) bool
	// Hold writes an older version of the function for its guard, or says why it cannot.
	Hold func(guard Guard, old OldBody) (held Held, refusal string)
	// Uses lists the names that it may take from outside.
	Uses func() map[string]bool
	Node *syntax.Node
}

// Parse lists what a file holds.
func (l Language) Parse(tree *source.Tree, path string, content []byte) (*source.File, error) {
	unit, err := l.Read(content)
	if err != nil {
		return nil, err
	}
	file := &source.File{Path: path, Role: l.Role(path), Comments: syntax.Comments(unit.Root), Damaged: unit.Root.Damaged}
	if convention.HasGeneratedHeader(file.Comments, firstDeclaration(unit.Root)) {
		file.Role = source.Ignored
	}
	set := sourceSet(path)
	if file.Role == source.TestCode || file.Role == source.Production && !isMainSet(set) {
		if file.Tests, file.Helpers = unit.Tests(); len(file.Tests) > 0 {
			file.Role = source.TestCode
		}
	}
	if file.Role != source.Production {
		return file, nil
	}
	file.Helpers = nil
	for _, definition := range unit.Definitions {
		if otherPlatform.MatchString(set) {
			definition.Doubt = fmt.Sprintf("the source set %s is not built for the JVM, and only JVM tests are run", set)
		}
		file.Functions = append(file.Functions, definition.Function)
	}
	noteUnrunTests(tree, content, file.Functions)
	return file, nil
}

// firstDeclaration returns the line below the package, above which generators sign their work.
func firstDeclaration(root *syntax.Node) int {
	for _, node := range root.Kids() {
		if !isPreamble(node) {
			return node.Line
		}
	}
	return root.EndLine
}

func isPreamble(node *syntax.Node) bool {
	return strings.HasPrefix(node.Type, "package_") || node.Is("file_annotation")
}
