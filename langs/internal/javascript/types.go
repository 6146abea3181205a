package javascript

import (
	"slices"
	"strings"
)

const (
	maxTypeDepth = 10
	// maxTypeSteps bounds the reading of one type, whose parts can multiply with each level.
	maxTypeSteps = 2000
)

// typeReader turns a TypeScript type into a shape. What it cannot read is left for the run-time to see.
type typeReader struct {
	*module
	// bound holds the arguments of the generic type being read.
	bound map[string]*shape
	depth int
	steps *int
}

// declaredShape reads a function's return type, and whether it admits null or undefined beside other values.
func (m *module) declaredShape(annotation *node) (declared *shape, isNullable bool) {
	switch {
	case annotation == nil:
		return nil, false
	case annotation.Is("asserts_annotation"):
		return &shape{Kind: "undefined"}, false
	}
	reader := typeReader{module: m, steps: new(int)}
	written := annotation.Kid(0)
	if written.Is("generic_type") && builtinTypes[written.Get("name").Text()] == "promise" {
		of, isNullable := reader.union(written.Get("type_arguments").Kid(0))
		return &shape{Kind: "promise", Of: of}, isNullable
	}
	return reader.union(written)
}

var builtinTypes = byWord(map[string]string{
	"number": "number", "string": "string", "boolean": "boolean", "bigint": "bigint", "symbol": "symbol",
	"undefined": "void never undefined", "null": "null",
	"date": "Date", "regexp": "RegExp", "url": "URL", "query": "URLSearchParams", "error": "Error",
	"bytes": "Buffer Uint8Array ArrayBuffer", "function": "Function", "promise": "Promise PromiseLike",
	"list": "Array ReadonlyArray", "set": "Set ReadonlySet", "map": "Map ReadonlyMap", "record": "Record object",
	"iterator":      "Generator Iterator Iterable IterableIterator",
	"asyncIterator": "AsyncGenerator AsyncIterator AsyncIterable AsyncIterableIterator",
})

var objectType = compile(`^(Pick|Omit|Partial|NonNullable|Request|Response|Headers|(HTML\w*|JSX\.|(React\.)?React)?Element)$`)

func (r typeReader) read(n *node) *shape {
	declared, _ := r.union(n)
	return declared
}

func (r typeReader) union(n *node) (united *shape, isNullable bool) {
	all := r.alternatives(n)
	values := slices.DeleteFunc(slices.Clone(all), func(s *shape) bool { return s.kind() == "null" || s.kind() == "undefined" })
	if len(values) == 0 {
		return all[0], all[0].kind() == "null"
	}
	united = values[0]
	for _, next := range values[1:] {
		switch {
		case united.kind() == "enum" && next.kind() == "enum":
			united = &shape{Kind: "enum", Values: slices.Concat(united.Values, next.Values)}
		case !united.isKnown() || !next.isKnown():
			united = nil
		case united.kind() != next.kind() || next.kind() == "record":
			united = present()
		}
	}
	// A type with one value has no wrong one.
	if united.kind() == "enum" && len(united.Values) < 2 {
		united = present()
	}
	return united, len(values) < len(all)
}

// alternatives returns the members of a union; there is at least one.
func (r typeReader) alternatives(n *node) []*shape {
	r.depth++
	if *r.steps++; n == nil || r.depth > maxTypeDepth || *r.steps > maxTypeSteps {
		return []*shape{nil}
	}
	switch n.Type {
	case "union_type", "parenthesized_type", "readonly_type", "type_annotation", "optional_type":
		r.depth--
		var all []*shape
		for _, kid := range n.Kids() {
			all = append(all, r.alternatives(kid)...)
		}
		if len(all) > 0 {
			return all
		}
	case "type_identifier", "predefined_type":
		return r.reference(n.Text(), nil)
	case "generic_type":
		return r.reference(n.Get("name").Text(), n.Get("type_arguments").Kids())
	case "lookup_type":
		return r.listedConstants(n)
	}
	return []*shape{r.single(n)}
}

func (r typeReader) single(n *node) *shape {
	switch n.Type {
	case "literal_type":
		if value, ok := constantValue(n.Kid(0)); ok {
			return &shape{Kind: "enum", Values: []any{value}}
		}
		if n.Kid(0).Is("true", "false") {
			return &shape{Kind: "boolean"}
		}
		return &shape{Kind: builtinTypes[n.Text()]}
	case "intersection_type":
		return present()
	case "type_predicate":
		return &shape{Kind: "boolean"}
	case "template_literal_type":
		return &shape{Kind: "string"}
	case "array_type":
		return &shape{Kind: "list", Of: r.read(n.Kid(0))}
	case "function_type":
		return &shape{Kind: "function", Of: r.read(n.Get("return_type"))}
	case "tuple_type":
		tuple := &shape{Kind: "tuple"}
		for _, member := range n.Kids() {
			if labelled := member.Get("type"); labelled != nil {
				member = labelled
			}
			tuple.Items = append(tuple.Items, r.read(member).named(""))
		}
		return tuple
	case "object_type", "interface_body":
		return r.record(n)
	}
	return nil
}

func (r typeReader) record(body *node) *shape {
	record := &shape{Kind: "record"}
	for _, member := range body.Kids() {
		name := keyName(member.Get("name"))
		switch member.Type {
		case "property_signature":
			record.Items = append(record.Items, r.read(member.Get("type")).named(name))
		case "method_signature":
			record.Items = append(record.Items, &shape{Kind: "function", Name: name, Of: r.read(member.Get("return_type"))})
		case "index_signature":
			record.Of = r.read(member.Get("type"))
		case "call_signature":
			return &shape{Kind: "function", Of: r.read(member.Get("return_type"))}
		}
	}
	return record
}

// listedConstants reads (typeof LIST)[number], where LIST is an array of literals.
func (r typeReader) listedConstants(lookup *node) []*shape {
	name := strings.TrimSpace(strings.TrimPrefix(strings.Trim(lookup.Kid(0).Text(), "()"), "typeof"))
	list := bare(r.values[name].Get("value"))
	enum := &shape{Kind: "enum"}
	for _, element := range list.Kids() {
		if value, ok := constantValue(element); ok && list.Is("array") {
			enum.Values = append(enum.Values, value)
		}
	}
	if len(enum.Values) == 0 {
		return []*shape{nil}
	}
	return []*shape{enum}
}

func (r typeReader) reference(name string, typeArguments []*node) []*shape {
	if given, isBound := r.bound[name]; isBound {
		return []*shape{given}
	}
	argument := func(index int) *shape { return r.read(at(typeArguments, index)) }
	if home, declaration := r.findType(name, 0); declaration != nil {
		inner := typeReader{module: home, bound: map[string]*shape{}, depth: r.depth, steps: r.steps}
		for i, parameter := range declaration.Get("type_parameters").Kids() {
			inner.bound[parameter.Get("name").Text()] = argument(i)
		}
		return inner.declaration(declaration)
	}
	switch kind := builtinTypes[name]; {
	case name == "Readonly" || name == "Required":
		return r.alternatives(at(typeArguments, 0))
	case objectType().MatchString(name):
		return []*shape{present()}
	case kind == "":
		return []*shape{nil}
	case kind == "map" || kind == "record":
		return []*shape{{Kind: kind, Key: argument(0), Of: argument(1)}}
	case kind == "bytes":
		return []*shape{{Kind: kind, Class: name}}
	default:
		return []*shape{{Kind: kind, Of: argument(0)}}
	}
}

func (r typeReader) declaration(n *node) []*shape {
	switch n.Type {
	case "type_alias_declaration":
		return r.alternatives(n.Get("value"))
	case "enum_declaration":
		return []*shape{enumShape(n)}
	case "interface_declaration":
		record := r.record(n.Get("body"))
		for _, parent := range n.Child("extends_type_clause").Kids() {
			if inherited := r.read(parent); inherited != nil {
				record.Items = slices.Concat(inherited.Items, record.Items)
			}
		}
		return []*shape{record}
	}
	return []*shape{{Kind: "record", Class: n.Get("name").Text()}}
}

func enumShape(declaration *node) *shape {
	enum, next := &shape{Kind: "enum"}, 0.0
	for _, member := range declaration.Get("body").Kids() {
		var value any = next
		if member.Is("enum_assignment") {
			var ok bool
			if value, ok = constantValue(member.Get("value")); !ok {
				return nil
			}
			member = member.Get("name")
		}
		if number, isNumber := value.(float64); isNumber {
			next = number + 1
		}
		enum.Values, enum.members = append(enum.Values, value), append(enum.members, unquote(member))
	}
	return enum
}

const maxReexports = 4

// findType follows imports and re-exports to the declaration of a type.
func (m *module) findType(name string, hops int) (*module, *node) {
	if m == nil || hops > maxReexports {
		return nil, nil
	}
	if declaration := m.types[name]; declaration != nil {
		return m, declaration
	}
	if from, isImported := m.imports[name]; isImported {
		return m.load(from.specifier).findType(from.name, hops+1)
	}
	for _, statement := range m.root.Kids() {
		from, clause := statement.Get("source"), statement.Child("export_clause")
		if hops == 0 || from == nil || !statement.Is("export_statement") || (clause != nil && !strings.Contains(clause.Text(), name)) {
			continue
		}
		if home, declaration := m.load(unquote(from)).findType(name, hops+1); declaration != nil {
			return home, declaration
		}
	}
	return nil, nil
}
