package rust

import (
	"slices"
	"strings"
)

// standIn returns something that compiles, for a type of which no wrong value can be built.
func (b *builder) standIn(w written) value {
	s := w.shape()
	fallback := value{byDefault, "Default::default()", true}
	if !b.constant && (s.item != nil && hasDefault(s) || b.site.isDefault(s.parameter)) && !b.site.isDefaultOf(s) {
		return fallback
	}
	// An argument is the real result too often to be a wrong one, unless it is only a part.
	if len(b.open) > 0 {
		if argument := b.argument(s); argument.ok() {
			return argument
		}
	}
	if s.node.Is("pointer_type") {
		return value{"0 as _", "null", true}
	}
	if b.guess && !b.constant && s.name != "" && !slices.Contains(lackDefault, s.name) && !strings.HasSuffix(s.name, "Error") {
		return fallback
	}
	return value{}
}

var lackDefault = strings.Fields(`Result Box Rc Arc Pin Mutex RwLock RefCell Cell File TcpStream TcpListener Command Child
	Sender Receiver JoinHandle Regex Url Ref RefMut MutexGuard Range RangeInclusive Iter IterMut IntoIter`)

// argument returns one of the function's own arguments that has a type.
func (b *builder) argument(wanted shape) value {
	for _, parameter := range b.site.parameters {
		if parameter.name != "" && !b.moved[parameter.name] && sameType(parameter.typ.shape(), wanted) {
			b.moved[parameter.name] = true
			return value{parameter.name, parameter.name, true}
		}
	}
	return value{}
}

func sameType(a, b shape) bool {
	if a.node == nil || b.node == nil || holds(a.node, "abstract_type") {
		return false
	}
	return oneLine(a.node) == oneLine(b.node) && (a.item == nil || a.same(b.definition))
}

// implementations returns the impl blocks of a type that stand beside its definition.
func implementations(s shape) []*node {
	return slices.DeleteFunc(s.module.body.Kids(), func(item *node) bool {
		return !item.Is("impl_item") || lastSegment(item.Get("type")) != s.item.Get("name").Text() || attribute(item, "cfg") != nil
	})
}

func hasDefault(s shape) bool {
	return derives(s.item, "Default") ||
		slices.ContainsFunc(implementations(s), func(impl *node) bool { return lastSegment(impl.Get("trait")) == "Default" })
}

// ofConstructor builds a struct whose fields are private through its new function. It is a stand-in, since
// that function may reject the wrong arguments.
func (b *builder) ofConstructor(s shape, path string) value {
	for _, impl := range implementations(s) {
		for _, function := range impl.Get("body").Kids() {
			if function.Get("name").Text() != "new" || function.Get("type_parameters") != nil || hasModifier(function, "async") ||
				hasModifier(function, "unsafe") || !b.site.scope.module.sees(s.module, function.Child("visibility_modifier")) {
				continue
			}
			scope := s.inner()
			if !scope.of(function.Get("return_type")).shape().same(s.definition) || b.constant && !hasModifier(function, "const") {
				continue
			}
			var args []value
			for _, parameter := range function.Get("parameters").Kids() {
				args = append(args, b.build(scope.of(parameter.Get("type")), parameter.Get("pattern").Text()))
			}
			call := s.item.Get("name").Text() + "::new"
			built := value{code: path + "::new()", words: call + "()"}
			if len(args) > 0 {
				built = join(args...).in(path+"::new(%s)", call+"(%s)")
			}
			built.standIn = true
			return built
		}
	}
	return value{}
}
