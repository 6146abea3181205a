package javascript

import (
	"fmt"
	"strings"
)

// callEntry tells the run-time how a guarded function is called; see Guard in its types.d.ts.
type callEntry struct {
	Style    string   `json:"style"`
	Names    []string `json:"names"`
	Receiver bool     `json:"receiver,omitempty"`
	// Owner is a constructor's class.
	Owner string `json:"owner,omitempty"`
}

// againBranch returns the statement with which a guard lets the run-time call its function on other inputs, or "" for
// a function that has no name in its own body.
func (g guard) againBranch(leave string) string {
	call, entry := g.ownCall()
	if call == "" {
		return ""
	}
	entry.Names = []string{}
	for _, pattern := range parameters(g.function) {
		if pattern.Is("identifier") {
			entry.Names = append(entry.Names, pattern.Text())
		} else if !pattern.Is("rest_pattern") {
			entry.Names = append(entry.Names, "fields")
		}
	}
	if enclosingFunction(g.function) != nil && !entry.Receiver {
		entry.Style = "unnamed"
	}
	described := g.table[g.id]
	described.Call = &entry
	g.table[g.id] = described
	self := "void 0"
	if strings.Contains(call, "__self.") {
		self = "this"
	}
	return fmt.Sprintf("if(%[1]s.again&&%[1]s.again(function(__self%[2]s,__args%[2]s)%[2]s{return %[3]s},%[4]s)){%[5]s}", g.variable, g.typed(":any"), call, self, leave)
}

func (g guard) ownCall() (call string, entry callEntry) {
	f, holder := g.function, outermost(g.function).Parent
	usesThis := f.Has(func(n *node) bool { return n.Is("this", "super") })
	method := func(name *node, hasReceiver bool) (string, callEntry) {
		switch {
		case !name.Is("property_identifier", "private_property_identifier") || f.Is("arrow_function") || f.Child("set") != nil:
			return "", entry
		case f.Child("get") != nil:
			return "__self." + name.Text(), callEntry{Style: "getter", Receiver: hasReceiver}
		}
		return "__self." + name.Text() + ".apply(__self,__args)", callEntry{Style: "function", Receiver: hasReceiver}
	}
	byName := func(name string) (string, callEntry) {
		return name + ".apply(void 0,__args)", callEntry{Style: "function"}
	}
	switch left := holder.Get("left"); {
	case isConstructor(f):
		if class := f.Parent.Parent.Get("name").Text(); class != "" {
			return "Reflect.construct(" + class + ",__args)", callEntry{Style: "new", Owner: class}
		}
	case f.Is("method_definition"):
		return method(f.Get("name"), f.Child("static") == nil && (usesThis || f.Parent.Is("class_body")))
	case holder.Is("pair"):
		return method(holder.Get("key"), usesThis)
	case holder.Is("assignment_expression") && left.Get("object").Get("property").Text() == "prototype":
		return method(left.Get("property"), true)
	case usesThis:
	case f.Get("name").Is("identifier"):
		return byName(f.Get("name").Text())
	case holder.Is("variable_declarator") && holder.Get("name").Is("identifier"):
		return byName(holder.Get("name").Text())
	case holder.Is("assignment_expression") && !left.Has(func(n *node) bool { return n.Named && !n.Is("member_expression", "identifier", "property_identifier") }):
		return byName(strings.Join(strings.Fields(left.Text()), ""))
	}
	return "", entry
}
