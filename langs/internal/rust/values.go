package rust

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/langs/internal/convention"
)

const (
	maxDepth = 6
	sentinel = `"gutcheck-wrong"`
	// runtime and std stand, in generated code, for the paths of the guard run-time and of its std.
	runtime = "$G"
	std     = runtime + "::std"
	// byDefault is the stand-in for a type that is not in sight.
	byDefault = std + "::default::Default::default()"
)

// value is a wrong value, as code and in words. The zero value means that none could be built.
type value struct {
	code, words string
	standIn     bool
}

func (v value) ok() bool { return v.code != "" }

func literal(text string) value { return value{code: text, words: text} }

// in puts the value in place of %s in a piece of code and a phrase.
func (v value) in(code, words string) value {
	if !v.ok() {
		return v
	}
	return value{strings.Replace(code, "%s", v.code, 1), strings.Replace(words, "%s", v.words, 1), v.standIn}
}

func join(parts ...value) value {
	var joined value
	for i, part := range parts {
		if !part.ok() {
			return value{}
		}
		if i > 0 {
			part = part.in(", %s", ", %s")
		}
		joined = value{joined.code + part.code, joined.words + part.words, joined.standIn || part.standIn}
	}
	return joined
}

// builder builds one of the two wrong values of a function.
type builder struct {
	site *signature
	high bool
	// guess allows Default::default() for a type that is not known to have it.
	guess bool
	// constant keeps to what a const fn may do.
	constant bool
	// moved holds the arguments that already stand in for a part.
	moved map[string]bool
	// open holds the definitions being built, so that a recursive type ends.
	open []*node
	// budget bounds the size of the value.
	budget int
}

func (b *builder) pick(high, low string) string {
	if b.high {
		return high
	}
	return low
}

// build returns a value of a type. The name of the function or field that has it tells a path from other text.
func (b *builder) build(w written, name string) value {
	if b.budget--; b.budget < 0 {
		return value{}
	}
	if built := b.ofShape(w.shape(), name); built.ok() {
		return built
	}
	return b.standIn(w)
}

func (b *builder) ofShape(s shape, name string) value {
	switch {
	case s.isUnit():
		return literal("()")
	case s.node.Is("reference_type"):
		return b.reference(s, name)
	case s.node.Is("pointer_type"):
		return value{}
	case s.node.Is("tuple_type"):
		var parts []value
		for _, part := range s.node.Kids() {
			parts = append(parts, b.build(s.scope.of(part), ""))
		}
		return join(parts...).in("(%s,)", "(%s)")
	case s.node.Is("array_type") && s.node.Get("length") != nil:
		return b.array(s)
	case s.node.Is("function_type"):
		return b.closure(s.scope, s.node)
	case s.bounds() != nil:
		return b.ofTrait(s, name)
	case s.item.Is("struct_item", "enum_item"):
		return b.ofDefinition(s)
	}
	return b.ofLibrary(s, name)
}

func (b *builder) reference(s shape, name string) value {
	target := s.scope.of(s.node.Get("type"))
	pointee, isMutable := target.shape(), s.node.Child("mutable_specifier") != nil
	switch {
	case pointee.name == "str" && !isMutable:
		return b.text(name)
	case b.constant && pointee.node.Is("array_type") && pointee.node.Get("length") == nil:
		return b.elements(pointee.scope.of(pointee.node.Get("element")), name).in("&%s", "%s")
	case b.constant:
		return b.build(target, name).in("&%s", "%s")
	}
	leak := "&*" + std + "::boxed::Box::leak(%s)"
	if isMutable {
		leak = "&mut " + leak[1:]
	}
	return b.pointer("boxed::Box", target, name).in(leak, "%s")
}

// pointer returns a Box, Rc or Arc, whose target may have no size.
func (b *builder) pointer(path string, target written, name string) value {
	pointee, path := target.shape(), std+"::"+path
	switch {
	case pointee.name == "str":
		return b.text(name).in(path+"::<str>::from(%s)", "%s")
	case pointee.name == "Path":
		return b.path().in(path+"::<"+std+"::path::Path>::from("+std+"::path::Path::new(%s))", "%s")
	case pointee.name == "OsStr":
		return b.text(name).in(path+"::<"+std+"::ffi::OsStr>::from("+std+"::ffi::OsStr::new(%s))", "%s")
	case pointee.node.Is("array_type") && pointee.node.Get("length") == nil:
		return b.elements(pointee.scope.of(pointee.node.Get("element")), name).in(path+"::<[_]>::from(%s)", "%s")
	case pointee.bounds() != nil && pointee.scope.of(pointee.bounds()[0]).shape().name == "Error":
		return value{code: path + "::new(" + ioError + ")", words: sentinel}
	}
	return b.build(target, name).in(path+"::new(%s)", "%s")
}

func (b *builder) text(name string) value {
	if convention.NamesPath(name) {
		return b.path()
	}
	return literal(b.pick(sentinel, `""`))
}

func (b *builder) path() value {
	return literal(b.pick(`"gutcheck-wrong-high"`, `"gutcheck-wrong-low"`))
}

// elements returns the content of a collection as an array: one wrong element, or none.
func (b *builder) elements(element written, name string) value {
	if b.high {
		if element.shape().name == "u8" {
			return value{code: "*b" + sentinel, words: "b" + sentinel}
		}
		if one := b.build(element, name); one.ok() {
			return one.in("[%s]", "[%s]")
		}
	}
	return b.empty()
}

// empty is the low value of a collection, and stands in for a high one whose element cannot be built.
func (b *builder) empty() value {
	return value{code: "[]", words: "[]", standIn: b.high && len(b.open) == 0}
}

func (b *builder) array(s shape) value {
	element, length := b.build(s.scope.of(s.node.Get("element")), ""), oneLine(s.node.Get("length"))
	if b.constant {
		return element.in("[%s; "+length+"]", "[%s; "+length+"]")
	}
	return element.in(std+"::array::from_fn(|_| %s)", "[%s; "+length+"]")
}

// closure returns a function that returns the wrong value. It captures nothing, so it fits every Fn trait.
func (b *builder) closure(scope *scope, function *node) value {
	result := literal("()")
	if returned := function.Get("return_type"); returned != nil {
		result = b.ofShape(scope.of(returned).shape(), "")
	}
	parameters := "|" + strings.Join(slices.Repeat([]string{"_"}, len(function.Get("parameters").Kids())), ", ") + "| %s"
	return result.in(parameters, parameters)
}

// ofTrait returns a value of some type that has the main trait of an impl or dyn type.
func (b *builder) ofTrait(s shape, name string) value {
	trait := s.bounds()[0]
	if trait.Is("function_type") {
		return b.closure(s.scope, trait)
	}
	switch lastSegment(trait) {
	case "Iterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator", "IntoIterator":
		return b.elements(s.binding(trait), name).in(std+"::vec::Vec::from(%s).into_iter()", "%s")
	case "Future":
		return b.build(s.binding(trait), name).in(std+"::future::ready(%s)", "%s")
	case "Display", "Debug", "ToString", "AsRef":
		return b.text(name)
	case "Into":
		return b.build(s.scope.of(trait.Get("type_arguments").Kid(0)), name)
	}
	return value{}
}

// ofDefinition returns a struct with every field wrong, or the first or last variant of an enum that can be built.
func (b *builder) ofDefinition(s shape) value {
	from := b.site.scope.module
	path := from.spell(s.definition)
	isSealed := attribute(s.item, "non_exhaustive") != nil && !from.within(s.module.root())
	if path == "" || len(b.open) >= maxDepth || slices.Contains(b.open, s.item) {
		return value{}
	}
	b.open = append(b.open, s.item)
	defer func() { b.open = b.open[:len(b.open)-1] }()

	if s.item.Is("struct_item") {
		if isSealed || slices.ContainsFunc(fieldsOf(s.item), func(f field) bool { return f.hasCfg || !from.sees(s.module, f.visibility) }) {
			return b.ofConstructor(s, path)
		}
		return b.record(s.inner(), s.item, path)
	}
	variants := variantsOf(s.item)
	if !b.high {
		slices.Reverse(variants)
	}
	// A variant that needs no guess is better than one that may not compile.
	defer func(guess bool) { b.guess = guess }(b.guess)
	for _, b.guess = range []bool{false, b.guess} {
		for _, variant := range variants {
			if built := b.record(s.inner(), variant, path+"::"+variant.Get("name").Text()); built.ok() {
				return built
			}
		}
	}
	return value{}
}

func (b *builder) record(scope *scope, item *node, path string) value {
	name, fields := item.Get("name").Text(), fieldsOf(item)
	if len(fields) == 0 {
		return value{code: path + " {}", words: name}
	}
	var parts []value
	for i, f := range fields {
		part := b.build(scope.of(f.typ), f.name)
		if f.name == "" {
			parts = append(parts, part.in(fmt.Sprintf("%d: %%s", i), "%s"))
		} else {
			parts = append(parts, part.in(f.name+": %s", f.name+": %s"))
		}
	}
	if fields[0].name == "" {
		return join(parts...).in(path+" { %s }", name+"(%s)")
	}
	return join(parts...).in(path+" { %s }", name+" { %s }")
}
