// Package java reads and guards Java source.
package java

import (
	"bytes"
	"regexp"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/java"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/jvm/junit"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Dialect is Java.
type Dialect struct{}

// Name returns "java".
func (Dialect) Name() string { return "java" }

// Extension returns ".java".
func (Dialect) Extension() string { return ".java" }

// Read parses a file.
func (Dialect) Read(content []byte) (*jvm.Unit, error) {
	root, err := syntax.Parse(grammar.GetLanguage(), content)
	if err == nil && root.Damaged {
		masked := bytes.Clone(content)
		syntax.BlankGroups(masked, content, newerSyntax, ' ')
		root, err = syntax.ParseMasked(grammar.GetLanguage(), content, masked)
	}
	if err != nil {
		return nil, err
	}
	functions := findFunctions(root)
	return &jvm.Unit{
		Root:        root,
		Package:     root.Child("package_declaration").Child("scoped_identifier", "identifier").Text(),
		Definitions: define(functions),
		Tests:       func() ([]source.Test, map[string]*steps.Node) { return junit.Read(content, methods(root)) },
		Mutants:     func() []mutate.Mutant { return mutants(content, functions) },
		Mark:        mark,
	}, nil
}

// newerSyntax matches, in its group, what the grammar predates: module imports, and "final" in a pattern.
var newerSyntax = regexp.MustCompile(`\bimport\s+(module)\s+[\w.]+;|\bcase\s+(final)\s`)

var classTypes = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"}

// methods lists the methods of named classes.
func methods(root *syntax.Node) []junit.Method {
	var found []junit.Method
	var visit func(node *syntax.Node, class *junit.Class)
	visit = func(node *syntax.Node, class *junit.Class) {
		if node.Is(classTypes...) {
			supertypes := node.Get("superclass").Kid(0).Text() + node.Get("interfaces").Text()
			class = &junit.Class{Name: node.Get("name").Text(), Outer: class, Annotations: annotations(node), Supertypes: supertypes}
		}
		if node.Is("method_declaration") && node.Get("body") != nil {
			found = append(found, method(node, class))
		} else if !node.Is("object_creation_expression") {
			for _, child := range node.Children {
				visit(child, class)
			}
		}
	}
	visit(root, nil)
	return found
}

func method(node *syntax.Node, class *junit.Class) junit.Method {
	found := junit.Method{
		Name: node.Get("name").Text(), Class: class, Annotations: annotations(node), Parameters: parameterNames(node),
		Line: node.Get("name").Line, EndLine: node.EndLine,
		Digest: syntax.Digest(nil, node.Child("modifiers"), node.Get("parameters"), node.Get("body")),
	}
	if !node.Damaged {
		found.Body = lowerBody(node.Get("body"))
	}
	return found
}

func annotations(declaration *syntax.Node) junit.Annotations {
	found := junit.Annotations{}
	for _, modifier := range declaration.Child("modifiers").Kids() {
		if modifier.Is("annotation", "marker_annotation") {
			found[simpleName(modifier.Get("name"))] = strings.Trim(modifier.Get("arguments").Text(), "()")
		}
	}
	return found
}

// simpleName returns the name of a type without its package, outer classes and type arguments.
func simpleName(typeNode *syntax.Node) string {
	name, _, _ := strings.Cut(typeNode.Text(), "<")
	return strings.TrimSpace(name[strings.LastIndexByte(name, '.')+1:])
}

// parameterNames serves methods, constructors, records and lambdas.
func parameterNames(node *syntax.Node) []string {
	list := node.Get("parameters")
	if list.Is("identifier") {
		return []string{list.Text()}
	}
	var names []string
	for _, parameter := range list.Kids() {
		switch parameter.Type {
		case "identifier":
			names = append(names, parameter.Text())
		case "formal_parameter":
			names = append(names, parameter.Get("name").Text())
		case "spread_parameter":
			names = append(names, parameter.Child("variable_declarator").Get("name").Text())
		}
	}
	return names
}
