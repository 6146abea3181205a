package steps

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
)

// World is what a test's tree does not show of the names in it.
type World struct {
	// IsProjects reports whether a method of this name may be the project's.
	IsProjects func(name string) bool
	// IsShared reports whether code around the test may see a variable that the test assigns and does not declare.
	IsShared func(name string) bool
	// IsConstant reports whether the test's file gives a name a plain number or text.
	IsConstant func(name string) bool
}

var (
	// plainMethod matches the methods of texts, numbers and collections, in any language.
	plainMethod = regexp.MustCompile(`^(push|pop|(un)?shift|append|extend|insert|add|put|set|get|has|remove|delete|clear|update|copy|clone|map|flatMap|flat|filter|reduce|fold|` +
		`forEach|some|every|any|all|find(Index)?|sum|count|min|max|abs|round|floor|ceil|sort(ed)?|reversed?|rev|join|concat|slice|splice|substring|split\w*|` +
		`(l|r)?strip|trim\w*|replace\w*|pad\w+|zfill|repeat|lower|upper|title|capitalize|casefold|to_?(lower|upper|Lower|Upper)_?[cC]ase|(lower|upper)case|` +
		`(starts|ends)_?[wW]ith|includes|contains\w*|index(Of)?|charAt|at|chars|iter|into_iter|collect|stream|toList|keys|values|items|entries|len|length|size|` +
		`is_?[eE]mpty|is(digit|alpha|alnum|space)|to_?[sS]tring|to_owned|toFixed|format|test|match(es)?|group|equals|apply(As\w+)?|invoke|unwrap|MatchString|ReplaceAllString)$`)
	plainLibrary  = regexp.MustCompile(`^(math|Math|re|regexp|sort|slices|itertools|Integer|Long|Double|String|List|Map|Set|Arrays|ArrayList|HashMap|HashSet|any|all|divmod|pow|ord|chr|map|filter)($|\.)`)
	reachesBeyond = regexp.MustCompile(`(^|[.:])(require|import|Path|File|env|getenv|include_str|include_bytes)!?$`)
)

// ownership tells a test's own data from what other code may have made or touched.
type ownership struct {
	Contents
	world World
	// touched holds the variables that other code may see or change.
	touched map[string]bool
}

// RunsOnlyItsOwnCode reports whether a test uses nothing but its own variables and helpers, and the language.
func (c Contents) RunsOnlyItsOwnCode(world World) bool {
	return c.body != nil && !(&ownership{Contents: c, world: world}).isForeign(c.body, map[string]bool{})
}

// ChecksOnlyItsOwnData reports whether every assertion is on data that no other code made or could reach, or on what
// the test told a mock to return.
func (c Contents) ChecksOnlyItsOwnData(world World) bool {
	if c.body == nil || slices.ContainsFunc(c.Nodes, isHandler) { // what is assigned then shows how far the code got
		return false
	}
	o := &ownership{c, world, map[string]bool{}}
	for count := -1; count != len(o.touched); {
		count = len(o.touched)
		o.spread(c.body)
	}
	return o.checksOwn(c.body)
}

// spread marks all the variables of a statement as touched, if anything in it is.
func (o *ownership) spread(n *Node) {
	switch {
	case n == nil:
	case n.Kind == Block:
		for _, step := range n.Kids {
			o.spread(step)
		}
	case n.Kind == Check && o.echoesAMock(n):
	case o.isTouched(n):
		n.Walk(func(part *Node) bool {
			for _, name := range part.bound() {
				o.touched[name] = true
			}
			if part.Kind == Name && o.binds[part.Text] != nil {
				o.touched[part.Text] = true
			}
			return true
		})
	}
}

func (o *ownership) isTouched(n *Node) bool {
	return o.isForeign(n, map[string]bool{}) || n.Contains(func(part *Node) bool {
		return part.Kind == Name && o.touched[part.Text] || slices.ContainsFunc(part.bound(), func(name string) bool { return o.touched[name] && name != "_" })
	})
}

func (o *ownership) checksOwn(n *Node) bool {
	switch {
	case n == nil:
		return true
	case n.Kind == Block:
		return list.Every(n.Kids, func(step *Node) bool { return o.checksOwn(step) })
	case len(Outline(n, o.Helpers).Checks()) == 0:
		return true
	}
	return n.Kind == Check && o.echoesAMock(n) || !o.isTouched(n)
}

// isForeign reports whether code uses anything from outside the test and its helpers.
func (o *ownership) isForeign(n *Node, entered map[string]bool) bool {
	if n == nil {
		return false
	}
	kids := n.Kids
	switch name := helperName(n); {
	case o.Helpers[name] != nil && o.binds[name] == nil:
		isNew := !entered[name]
		entered[name] = true
		return isNew && o.isForeign(o.Helpers[name], entered)
	case n.Volatile, n.Kind == Check && (len(kids) == 0 && n.Assert != Fail || n.Assert == Throws):
		return true
	case n.Kind == Name:
		return !o.isLocal(n.Text) && !o.world.IsConstant(n.Text)
	case n.Kind == Bind && !list.Every(n.bound(), o.isLocal), n.Kind == Member && o.world.IsProjects(n.Text):
		return true
	case n.Kind == Operator && len(kids) == 0:
		return !isJump(n) && n.Text != "omitted"
	case n.Kind == Literal && qualifiedType.MatchString(n.Text):
		return true
	case n.Kind == Call && kid(n, 0) != nil:
		callee, root := kids[0], kids[0].Root()
		isLibrary := root.Kind == Name && !o.Binds(root.Text) && !strings.Contains(written(callee), "…") && (n.Builtin || plainLibrary.MatchString(written(callee)))
		switch {
		case reachesBeyond.MatchString(n.Callee()), callee == root && !o.Binds(root.Text) && o.world.IsProjects(root.Text): // whatever it is named like
			return true
		case isLibrary && (callee == root || IsNamespace(root.Text)):
			kids = kids[1:]
		case callee.Kind == Member && !n.Builtin && o.Helpers[helperName(callee)] == nil && !plainMethod.MatchString(callee.Text):
			return true
		}
	}
	return slices.ContainsFunc(kids, func(part *Node) bool { return o.isForeign(part, entered) })
}

var (
	qualifiedType = regexp.MustCompile(`^[\[\]*]*\w+\.\w`)
	namespace     = regexp.MustCompile(`^(JSON|Object|Array|Number|Promise|console|System|json|copy)$`)
)

// IsNamespace tells a library from a variable of other code, whose built-in methods show its content.
func IsNamespace(name string) bool {
	return namespace.MatchString(name) || plainLibrary.MatchString(name)
}

func (o *ownership) isLocal(name string) bool {
	binds := o.binds[name]
	return name == "_" || slices.ContainsFunc(binds, func(n *Node) bool { return n.Declares || n.Kind != Bind }) || binds != nil && !o.world.IsShared(name)
}

// IsPlainMethod reports whether texts, numbers or collections have a method of this name.
func IsPlainMethod(name string) bool { return plainMethod.MatchString(name) }
