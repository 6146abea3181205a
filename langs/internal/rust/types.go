package rust

import (
	"slices"
	"strings"
)

// written is a type as some piece of code writes it. The zero value is unknown.
type written struct {
	node  *node
	scope *scope
}

// scope gives a meaning to the names in a type.
type scope struct {
	module *module
	// bound holds Self, Self's associated types and the generic parameters. An open parameter has no node.
	bound map[string]written
}

func (s *scope) of(n *node) written { return written{n, s} }

// scopeOf returns the scope of a function's signature.
func scopeOf(file *module, function *node) *scope {
	s := &scope{module: file.around(function), bound: map[string]written{"Self": {}}}
	owner := ownerOf(function)
	for _, name := range slices.Concat(typeParameters(owner), typeParameters(function)) {
		s.bound[name] = written{}
	}
	if owner.Is("impl_item") {
		s.bound["Self"] = s.of(owner.Get("type"))
		for _, item := range owner.Get("body").Kids() {
			if item.Is("type_item") {
				s.bound["Self::"+item.Get("name").Text()] = s.of(item.Get("type"))
			}
		}
	}
	return s
}

// ownerOf returns the impl or trait that a function is a member of, or nil.
func ownerOf(function *node) *node {
	if list := function.Parent; list.Is("declaration_list") && list.Parent.Is("impl_item", "trait_item") {
		return list.Parent
	}
	return nil
}

func typeParameters(item *node) []string {
	var names []string
	for _, parameter := range item.Get("type_parameters").Kids() {
		for parameter.Is("optional_type_parameter", "constrained_type_parameter", "const_parameter") {
			parameter = parameter.Kid(0)
		}
		if parameter.Is("type_identifier", "identifier") {
			names = append(names, parameter.Text())
		}
	}
	return names
}

// shape is a type with its aliases and parameters seen through.
type shape struct {
	written
	// definition is set for a named type, and name too if that is outside the repository.
	definition
	name string
	args []written
	// parameter names a generic parameter, or a type that depends on one.
	parameter string
}

func (w written) shape() shape {
	for range 4 * maxHops {
		if w.node.Is("tuple_type") && len(w.node.Kids()) == 1 && w.node.Child(",") == nil {
			w = w.scope.of(w.node.Kid(0))
		}
		path := segments(w.node)
		if len(path) == 0 {
			return shape{written: w}
		}
		if actual := w.scope.bound[strings.Join(path, "::")]; actual.node != nil {
			w = actual
			continue
		}
		if _, isParameter := w.scope.bound[path[0]]; isParameter {
			return shape{written: w, parameter: strings.Join(path, "::")}
		}
		found := shape{written: w, definition: w.scope.module.resolve(path), args: w.arguments()}
		if !found.item.Is("type_item") {
			if len(found.foreign) > 0 {
				found.name = found.foreign[len(found.foreign)-1]
			}
			return found
		}
		w = found.inner().of(found.item.Get("type"))
	}
	return shape{}
}

func (w written) arguments() []written {
	var args []written
	for _, arg := range w.node.Get("type_arguments").Kids() {
		if !arg.Is("lifetime", "type_binding") {
			args = append(args, w.scope.of(arg))
		}
	}
	return args
}

// inner returns the scope inside the definition of a struct, enum or alias.
func (s shape) inner() *scope {
	inner := &scope{module: s.module, bound: map[string]written{"Self": s.written}}
	for i, name := range typeParameters(s.item) {
		inner.bound[name] = s.arg(i)
	}
	for _, parameter := range s.item.Get("type_parameters").Kids() {
		if name := parameter.Get("name").Text(); parameter.Is("optional_type_parameter") && inner.bound[name].node == nil {
			inner.bound[name] = inner.of(parameter.Get("default_type"))
		}
	}
	return inner
}

func (s shape) arg(index int) written {
	if index < len(s.args) {
		return s.args[index]
	}
	return written{}
}

// from reports whether a foreign type's path goes through a crate or module of this name.
func (s shape) from(names ...string) bool {
	return slices.ContainsFunc(s.foreign, func(segment string) bool { return slices.Contains(names, segment) })
}

// isStandard reports whether a foreign type is the standard library's, or the prelude's.
func (s shape) isStandard() bool { return len(s.foreign) == 1 || s.from("std", "core", "alloc") }

// isResult also holds for other crates' aliases, which are named for it by convention.
func (s shape) isResult() bool {
	return s.name == "Result" || strings.HasSuffix(s.name, "Result") && len(s.args) == 1
}

func (s shape) isUnit() bool { return s.node.Is("unit_type") }

// holdsNothing reports whether a Result carries only an error, as fmt::Result does.
func (s shape) holdsNothing() bool { return len(s.args) == 0 || s.args[0].shape().isUnit() }

// bounds returns the traits of an impl or dyn type, the main one first, or nil.
func (s shape) bounds() []*node {
	var traits []*node
	isTraits := false
	var collect func(n *node)
	collect = func(n *node) {
		switch {
		case n.Is("bounded_type", "abstract_type", "dynamic_type"):
			isTraits = isTraits || !n.Is("bounded_type")
			for _, kid := range n.Kids() {
				collect(kid)
			}
		case n != nil && !n.Is("lifetime", "type_parameters"):
			traits = append(traits, n)
		}
	}
	if collect(s.node); !isTraits {
		return nil
	}
	return traits
}

// binding returns the type that a trait bound gives to an associated type, as in Iterator<Item = u8>.
func (s shape) binding(trait *node) written {
	return s.scope.of(trait.Get("type_arguments").Child("type_binding").Get("type"))
}

func holds(n *node, types ...string) bool {
	return n.Has(func(part *node) bool { return part.Is(types...) })
}

// field is one field of a struct or variant. A tuple's fields have no name.
type field struct {
	name       string
	typ        *node
	visibility *node
	hasCfg     bool
}

func fieldsOf(item *node) []field {
	var fields []field
	var visibility *node
	for _, kid := range item.Get("body").Kids() {
		switch {
		case kid.Is("field_declaration"):
			fields = append(fields, field{kid.Get("name").Text(), kid.Get("type"), kid.Child("visibility_modifier"), attribute(kid, "cfg") != nil})
		case kid.Is("visibility_modifier"):
			visibility = kid
		case kid.Field == "type":
			fields, visibility = append(fields, field{typ: kid, visibility: visibility}), nil
		}
	}
	return fields
}

// variantsOf returns those variants of an enum that every build has.
func variantsOf(enum *node) []*node {
	return slices.DeleteFunc(enum.Get("body").Kids(), func(kid *node) bool {
		return !kid.Is("enum_variant") || attribute(kid, "cfg") != nil
	})
}

// isPrintable reports whether a type surely has a Debug that runs no project code and changes nothing.
func isPrintable(w written, depth int) bool {
	s := w.shape()
	all := func(scope *scope, types ...*node) bool {
		return !slices.ContainsFunc(types, func(n *node) bool { return !isPrintable(scope.of(n), depth+1) })
	}
	switch {
	case depth > maxDepth:
		return false
	case s.node.Is("reference_type"):
		return all(s.scope, s.node.Get("type"))
	case s.node.Is("array_type"):
		return all(s.scope, s.node.Get("element"))
	case s.node.Is("tuple_type", "unit_type"):
		return all(s.scope, s.node.Kids()...)
	case s.item.Is("struct_item", "enum_item"):
		fields := fieldsOf(s.item)
		for _, variant := range variantsOf(s.item) {
			fields = append(fields, fieldsOf(variant)...)
		}
		return derives(s.item, "Debug") && !slices.ContainsFunc(fields, func(f field) bool { return !all(s.inner(), f.typ) })
	}
	_, isNumber := numbers[s.name]
	isKnown := isNumber || slices.Contains(printable, s.name) || s.name == "Result" && len(s.args) == 2
	return isKnown && s.isStandard() && !slices.ContainsFunc(s.args, func(arg written) bool { return !isPrintable(arg, depth+1) })
}

var printable = strings.Fields(`bool char str String Path PathBuf Duration Ordering Option Box Rc Arc Cow Range
	Vec VecDeque HashMap HashSet BTreeMap BTreeSet`)
