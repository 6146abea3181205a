package junit

import (
	"regexp"
	"slices"

	"gutcheck/internal/steps"
)

var builtinTypes = []string{
	"Object", "Any", "String", "CharSequence", "Number", "Integer", "Int", "Long", "Double", "Float", "Short", "Byte",
	"Boolean", "Character", "Char", "BigDecimal", "BigInteger", "List", "Set", "Map", "Collection", "Iterable", "Optional",
}

// TypeTest lowers instanceof and is. A test for any but the plainest types says something of the value.
func TypeTest(value *steps.Node, typeName string) *steps.Node {
	if slices.Contains(builtinTypes, typeName) {
		return &steps.Node{Kind: steps.TypeTest, Text: typeName, Line: value.Line, Kids: []*steps.Node{value}}
	}
	return operator("instanceof "+typeName, value)
}

var (
	builtinCall = regexp.MustCompile(`^(print(ln)?|(list|set|map|array)Of|(out|err)\.print(ln|f)?|\w*\.printStackTrace|` +
		`(log|LOG|logger|LOGGER)\.\w+|(List|Set|Map|Optional)\.(of|copyOf)|Arrays\.(asList|toString)|String\.valueOf|Objects\.toString)$`)
	volatileCall = regexp.MustCompile(`^(System\.(currentTimeMillis|nanoTime)|\w+\.now|Math\.random|UUID\.randomUUID|` +
		`ThreadLocalRandom\.current|Random(\.next\w+)?|Date|Calendar\.getInstance)$`)
)

// annotate marks a call of the language's own library.
func annotate(n *steps.Node) *steps.Node {
	name := n.Callee()
	if name == "" {
		return n
	}
	receiver := receiverOf(n)
	if receiver != nil {
		name = receiver.Text + "." + name
	}
	measures := receiver != nil && receiver.Kind == steps.Call && len(n.Kids) == 1 && (n.Callee() == "size" || n.Callee() == "length")
	n.Builtin = measures || builtinCall.MatchString(name)
	n.Volatile = len(n.Kids) == 1 && volatileCall.MatchString(name)
	return n
}
