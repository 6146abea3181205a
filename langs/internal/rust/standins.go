package rust

import (
	"regexp"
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
		if b.guess && b.site.borrowsSelf(s) {
			return value{"self", "self", true}
		}
	}
	if s.node.Is("pointer_type") {
		return value{"0 as _", "null", true}
	}
	if b.guess && !b.constant && mayHaveDefault(s) {
		return fallback
	}
	return value{}
}

var (
	// standardDefaults are the standard types with a Default whatever their arguments, less those that have real values.
	standardDefaults = strings.Fields("OnceCell OnceLock Weak Condvar RandomState DefaultHasher BuildHasherDefault PhantomPinned AtomicPtr CString")
	lackDefault      = regexp.MustCompile(`^(Result|Box|Mutex|RwLock|File|Tcp\w+|Command|Child)$|(Error|Sender|Receiver|Handle|Guard|Iter|Pool|Connection)$`)
)

// mayHaveDefault guesses for a type outside the repository. A wrong guess costs a build.
func mayHaveDefault(s shape) bool {
	if s.from("std", "core", "alloc") {
		return slices.Contains(standardDefaults, s.name)
	}
	return s.name != "" && !lackDefault.MatchString(s.name)
}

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
	if a.node.Is("reference_type") && b.node.Is("reference_type") {
		return (a.node.Child("mutable_specifier") == nil) == (b.node.Child("mutable_specifier") == nil) &&
			sameType(a.scope.of(a.node.Get("type")).shape(), b.scope.of(b.node.Get("type")).shape())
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
