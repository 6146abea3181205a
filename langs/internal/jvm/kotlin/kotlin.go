// Package kotlin reads and guards Kotlin source.
package kotlin

import (
	"strings"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/kotlin"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/jvm/junit"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Dialect is Kotlin.
type Dialect struct{}

// Name returns "kotlin".
func (Dialect) Name() string { return "kotlin" }

// Extension returns ".kt". Scripts are build logic.
func (Dialect) Extension() string { return ".kt" }

// Read parses a file.
func (Dialect) Read(content []byte) (*jvm.Unit, error) {
	masked, err := mask(content)
	if err != nil {
		return nil, err
	}
	root, err := syntax.ParseMasked(grammar.GetLanguage(), content, masked)
	if err != nil {
		return nil, err
	}
	repair(root)
	digest := func(nodes ...*syntax.Node) string { return digest(content, masked, nodes) }
	functions := findFunctions(root)
	code := sync.OnceValue(func() []byte { return bareCode(content) })
	return &jvm.Unit{
		Root:        root,
		Package:     strings.ReplaceAll(root.Child("package_header").Child("identifier").Text(), "`", ""),
		Definitions: define(functions, digest),
		Tests:       func() ([]source.Test, map[string]*steps.Node) { return junit.Read(content, methods(root, digest)) },
		Mutants:     func() []mutate.Mutant { return mutants(content, functions) },
		Mark: func(found blocks.Found, stub, hit string) (jvm.Insertion, bool) {
			return mark(code(), found, stub, hit)
		},
	}, nil
}

// digest also covers what the mask hid from the parser.
func digest(content, masked []byte, nodes []*syntax.Node) string {
	var hidden []byte
	for _, node := range nodes {
		if node == nil {
			continue
		}
		for i := node.Span.Start; i < node.Span.End; i++ {
			if masked[i] == ' ' && content[i] > ' ' {
				hidden = append(hidden, content[i])
			}
		}
	}
	return syntax.Digest(func(n *syntax.Node) (string, bool) {
		// The grammar leaves some tokens of a literal out of the tree, and a comma says nothing that the tree does not.
		if n.Is("string_literal", "character_literal") {
			return n.Text(), true
		}
		return "", n.Is(",", ";")
	}, nodes...) + string(hidden)
}

var classTypes = []string{"class_declaration", "object_declaration"}

// methods lists the functions of named classes and of the top level.
func methods(root *syntax.Node, digest func(...*syntax.Node) string) []junit.Method {
	var found []junit.Method
	var visit func(node *syntax.Node, class *junit.Class)
	visit = func(node *syntax.Node, class *junit.Class) {
		if node.Is(classTypes...) {
			class = &junit.Class{
				Name: name(node.Child("type_identifier")), Outer: class, Annotations: annotations(node),
				Supertypes: strings.TrimSuffix(node.Child("delegation_specifier").Text(), "()"),
			}
		}
		if body := node.Child("function_body"); node.Is("function_declaration") && body != nil {
			method := junit.Method{
				Name: name(node.Child("simple_identifier")), Class: class, Annotations: annotations(node), Parameters: parameterNames(node),
				Line: node.Child("fun").Line, EndLine: node.EndLine,
				Digest: digest(node.Child("modifiers"), node.Child("function_value_parameters"), body),
			}
			// The receiver of an extension is an argument that no parameter stands for.
			if !node.Damaged && node.Child(".") == nil {
				method.Body = lowerBody(body)
			}
			found = append(found, method)
		} else if !node.Is("object_literal", "lambda_literal") {
			for _, child := range node.Children {
				visit(child, class)
			}
		}
	}
	visit(root, nil)
	return found
}

func name(identifier *syntax.Node) string { return strings.Trim(identifier.Text(), "`") }

func annotations(declaration *syntax.Node) junit.Annotations {
	found := junit.Annotations{}
	for _, modifier := range declaration.Child("modifiers").Kids() {
		if modifier.Is("annotation") {
			called, arguments, _ := strings.Cut(strings.TrimSuffix(modifier.Kid(-1).Text(), ")"), "(")
			found[simpleName(called)] = arguments
		}
	}
	return found
}

func hasModifier(declaration *syntax.Node, modifier string) bool {
	for _, kid := range declaration.Child("modifiers").Kids() {
		if kid.Text() == modifier {
			return true
		}
	}
	return false
}

// simpleName returns the name of a type without its package, outer classes and type arguments.
func simpleName(typeText string) string {
	bare, _, _ := strings.Cut(typeText, "<")
	return strings.TrimSpace(bare[strings.LastIndexByte(bare, '.')+1:])
}

// parameters serves functions, constructors, setters and lambdas. A parameter that is taken apart is left out.
func parameters(node *syntax.Node) []*syntax.Node {
	list := node
	if inner := node.Child("function_value_parameters", "lambda_parameters", "primary_constructor"); inner != nil {
		list = inner
	}
	var found []*syntax.Node
	for _, kid := range list.Kids() {
		if kid.Is("parameter", "parameter_with_optional_type", "class_parameter") || kid.Is("variable_declaration") && list.Is("lambda_parameters") {
			found = append(found, kid)
		}
	}
	return found
}

func parameterNames(node *syntax.Node) []string {
	var names []string
	for _, parameter := range parameters(node) {
		names = append(names, parameter.Child("simple_identifier").Text())
	}
	return names
}

// declaredType returns the type after the colon among a node's children, with its modifiers, or "".
func declaredType(node *syntax.Node) string {
	var parts []string
	after := false
	for i := 0; node != nil && i < len(node.Children); i++ {
		switch child := node.Children[i]; {
		case child.Is(":"):
			after = true
		case after && child.Is("type_modifiers"):
			parts = append(parts, jvm.Flatten(child))
		case after && !child.IsComment():
			return strings.Join(append(parts, jvm.Flatten(child)), " ")
		}
	}
	return ""
}
