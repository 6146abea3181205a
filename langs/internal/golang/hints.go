package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
)

// maxImplementations bounds the types that are offered for one interface.
const maxImplementations = 16

// hinter collects what the run-time cannot learn by reflection: the members of enums, and the types that may implement
// an interface. Each hint is an expression in the scope of the guarded file.
type hinter struct {
	guarded function
	seen    map[*ast.TypeSpec]bool
	hints   []string
}

func (f function) hints(s shape) []string {
	h := hinter{guarded: f, seen: map[*ast.TypeSpec]bool{}}
	for i, result := range variables(f.signature.Results) {
		if identName(result.kind) == "error" || s[i:i+1] == okResult {
			continue
		}
		switch f.underlying(result.kind).(type) {
		case *ast.InterfaceType, *ast.SelectorExpr, *ast.Ident:
			if f.mayHoldNil(result.kind) {
				h.offerBuilt()
			}
		}
		h.visit(f.file, result.kind)
	}
	return h.hints
}

func (h *hinter) add(hint string) {
	if !slices.Contains(h.hints, hint) {
		h.hints = append(h.hints, hint)
	}
}

// visit looks at each type that a type is made of.
func (h *hinter) visit(in *file, kind ast.Expr) {
	ast.Inspect(kind, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			h.visit(in, node.Type)
		case *ast.InterfaceType:
		case *ast.Ident, *ast.SelectorExpr:
			h.visitName(in, node.(ast.Expr))
		default:
			return true
		}
		return false
	})
}

func (h *hinter) visitName(in *file, name ast.Expr) {
	if in.libraryName(name) == "net/http.Handler" && h.guarded.imports["http"] == "net/http" {
		h.add("(*http.HandlerFunc)(nil)")
	}
	named, ok := in.lookUp(name)
	if !ok || h.seen[named.spec] {
		return
	}
	h.seen[named.spec] = true
	home := named.file.pkg()
	if contract, ok := named.spec.Type.(*ast.InterfaceType); ok {
		h.offerImplementations(h.guarded.pkg(), contract)
		h.offerImplementations(home, contract)
	}
	if members := enumMembers(home.constants[named.spec.Name.Name]); len(members) > 1 {
		if first, last := h.spell(home, members[0]), h.spell(home, members[len(members)-1]); first != "" && last != "" {
			h.add(fmt.Sprintf("%s.Enum{First: %s, Last: %s}", runtimeName, first, last))
		}
	}
	h.visit(named.file, named.spec.Type)
}

// spell returns how the guarded file writes a name of a package, or "" if it cannot.
func (h *hinter) spell(home *pkg, name string) string {
	if home == h.guarded.pkg() {
		return name
	}
	for _, qualifier := range slices.Sorted(maps.Keys(h.guarded.imports)) {
		if token.IsExported(name) && token.IsIdentifier(qualifier) && qualifier != "_" && h.guarded.imported(qualifier) == home {
			return qualifier + "." + name
		}
	}
	return ""
}

var sentinelName = regexp.MustCompile(`^_|^(num|max)[A-Z]|(?i:count|sentinel|_end|_max)$`)

// enumMembers returns nothing for bit flags and units, whose types hold any number.
func enumMembers(constants []constant) []string {
	var members []string
	for _, member := range constants {
		switch value := member.value.(type) {
		case *ast.BinaryExpr:
			if value.Op != token.ADD && value.Op != token.SUB {
				return nil
			}
		case *ast.Ident:
			if value.Name != "iota" {
				continue // another name for a member
			}
		}
		if !sentinelName.MatchString(member.name) {
			members = append(members, member.name)
		}
	}
	return members
}

// offerBuilt offers the types that the function builds, itself or through a constructor.
func (h *hinter) offerBuilt() {
	for node := range ast.Preorder(h.guarded.body) {
		switch node := node.(type) {
		case *ast.CompositeLit:
			h.offerNamed(h.guarded.file, node.Type)
		case *ast.CallExpr:
			h.offerNamed(h.guarded.file, node.Fun)
			for _, callee := range h.guarded.pkg().functions[identName(node.Fun)] {
				for _, result := range variables(callee.signature.Results) {
					h.offerNamed(callee.file, pointee(result.kind))
				}
			}
		}
	}
}

func (h *hinter) offerNamed(in *file, kind ast.Expr) {
	if named, ok := in.lookUp(kind); ok {
		h.offer(named)
	}
}

func (h *hinter) offer(named namedType) {
	_, isInterface := named.file.underlying(named.spec.Type).(*ast.InterfaceType)
	if name := h.spell(named.file.pkg(), named.spec.Name.Name); name != "" && !isInterface && named.spec.TypeParams == nil {
		h.add("(*" + name + ")(nil)")
		h.visitName(named.file, named.spec.Name)
	}
}

// offerImplementations goes by the names of methods; the run-time checks the rest.
func (h *hinter) offerImplementations(home *pkg, contract *ast.InterfaceType) {
	var methods []string
	for _, method := range variables(contract.Methods) {
		if method.name != nil {
			methods = append(methods, method.name.Name)
		}
	}
	offered := 0
	for _, name := range home.typeNames {
		lacks := func(method string) bool {
			return !slices.ContainsFunc(home.functions[method], func(f function) bool { return f.qualified == name+"."+method })
		}
		if len(methods) > 0 && !slices.ContainsFunc(methods, lacks) && offered < maxImplementations {
			h.offer(home.types[name])
			offered++
		}
	}
}
