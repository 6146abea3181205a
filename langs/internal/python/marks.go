package python

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/syntax"
)

var blockGrammar = blocks.Grammar{
	IsFunction: func(n *syntax.Node) bool { return n.Named && n.Is("function_definition", "lambda") },
	Body: func(n *syntax.Node) ([]*syntax.Node, bool) {
		switch {
		case n.Is("block") && !n.Parent.Is("match_statement"):
			return n.Kids(), true
		case n.Is("elif_clause"), n.Field == "body" && n.Parent.Is("lambda"):
			return []*syntax.Node{n}, true
		}
		return nil, false
	},
	IsIdle: func(n *syntax.Node) bool {
		return isDocstring(n) || n.Is("pass_statement", "global_statement", "nonlocal_statement", "function_definition", "decorated_definition") ||
			n.Kid(0).Is("ellipsis") && n.Is("expression_statement")
	},
	Interrupts: func(n *syntax.Node) bool {
		return n.Is("return_statement", "raise_statement", "break_statement", "continue_statement", "yield")
	},
	IsHandler: func(body *syntax.Node) bool { return body.Parent.Is("except_clause", "except_group_clause") },
}

// Blocks implements source.Marker.
func (Language) Blocks(_ *source.Tree, _ string, content []byte) []source.Block {
	root, err := parse(content)
	if err != nil || !isEscapable(content) {
		return nil
	}
	keepsLambdas := takesLambdasApart.Match(content)
	return blocks.Plain(slices.DeleteFunc(blockGrammar.Find(root), func(b blocks.Found) bool {
		return isCompiled(b.Body) || keepsLambdas && b.Body.Parent.Is("lambda")
	}))
}

// takesLambdasApart names the libraries that read a lambda's code, or send it to a process that has no marks.
var takesLambdasApart = regexp.MustCompile(`\b(cloudpickle|dill|joblib|dask|pyspark|ray|apache_beam|pathos|pony|lambda_stmt|with_loader_criteria|numba|jax|torch)\b`)

func isCompiled(n *syntax.Node) bool {
	function := n.Ancestor("function_definition")
	return function != nil && (hasDecorator(function, compilers...) || isCompiled(function))
}

// planMarks gives the place of each mark: the statement that it stands before, or the lambda that it stands in.
func planMarks(root *syntax.Node, file source.FileJob, refused map[int]string) string {
	var plan strings.Builder
	for id, block := range blockGrammar.Marked(root, file.Marks, refused) {
		place := block.First
		if place == nil {
			place = block.Body.Kid(0)
		}
		if block.Body.Parent.Is("lambda") {
			place = block.Body.Parent
		} else if place.Is("decorated_definition") {
			place = place.Get("definition")
		}
		fmt.Fprintf(&plan, `(%d, %s, %s), `, id, position(file.Content, place.Span.Start), literals[place.Is("lambda")])
	}
	return plan.String()
}
