package rust

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// design is one way to guard a function. On one line, in short:
//
//	fn f(a: u8) -> T { static GUARD; match GUARD.wrong() { High => return HIGH, Low => return LOW, _ => {} }
//	    let mut call = GUARD.enter(&[&a]); Call::leave::<T>({ BODY }, &mut call) }
type design struct {
	high, low value
	// watches is set when results pass through the run-time, which then knows whether they were present.
	watches bool
}

// designs lists the guards to try, each plainer than the one before.
func (s *signature) designs() []design {
	values := s.values()
	if len(values) == 0 {
		return []design{{}} // it still shows whether any test runs the function
	}
	var designs []design
	for _, next := range []struct {
		how     manner
		watches bool
	}{{manner{guess: true}, true}, {manner{}, true}, {manner{guess: true}, false}, {manner{standIn: true}, false}} {
		d := design{s.wrong(true, next.how), s.wrong(false, next.how), next.watches && !s.body().Damaged}
		isComplete := d.high.ok() && (d.low.ok() || !slices.Contains(values, source.Low))
		hasNoDefault := next.how.standIn && holds(s.returned.node, "abstract_type")
		if isComplete && !hasNoDefault && !slices.Contains(designs, d) {
			designs = append(designs, d)
		}
	}
	return designs
}

// guardWithOldBody inserts what it can of a guard, and notes the rest as refused.
func (w *rewrite) guardWithOldBody(guard source.Guard, result source.Instrumented) {
	var old, oldRefusal string
	if guard.Old != nil {
		old, oldRefusal = w.oldBody(guard)
	}
	refusal := w.guard(guard, old)
	if refusal != "" {
		result.Refused[guard.ID] = refusal
	}
	switch refusal = cmp.Or(oldRefusal, refusal); {
	case guard.Old == nil:
	case refusal != "":
		result.Refused[guard.Old.ID] = refusal
	default:
		line := 1 + bytes.Count(w.content[:inside(w.functions[guard.Function.Span.Start].Get("body")).Start], []byte("\n"))
		result.OldLines[guard.Old.ID] = [2]int{line, line}
	}
}

// guard inserts a guard and after it the statement old, or says why it cannot.
func (w *rewrite) guard(guard source.Guard, old string) (refusal string) {
	function := w.functions[guard.Function.Span.Start]
	if function == nil || !hasSureBounds(function) {
		return "its syntax could not be read"
	}
	s := signatureOf(w.file, function)
	designs := s.designs()
	opaque, fits := s.opaque()
	if len(s.values()) == 0 {
		opaque, fits = unifier{"%s", "%s"}, true
	}
	if !fits || guard.Fallback >= len(designs) || guard.Fallback > 0 && hasModifier(function, "const") {
		return "no guard that returns a wrong " + oneLine(s.returned.node) + " compiles"
	}
	if reason := w.makeRunTime(function); reason != "" {
		return reason
	}
	d := designs[guard.Fallback]
	exit := opaque.real
	if d.watches {
		exit = strings.Replace(s.leave(), "%s", exit, 1)
	}
	w.usesEither = w.usesEither || strings.Contains(exit, either)

	start := s.switchOn(guard.ID, d, opaque.wrong) + s.enter(d.watches)
	if exit == "%s" && old == "" {
		w.wrap(function, inside(s.body()), start, "")
		return ""
	}
	// The braces also hide the items of today's body from the old one.
	before, after, _ := strings.Cut(exit, "%s")
	w.wraps = append(w.wraps, wrap{inside(s.body()), w.placed(function, start) + old + w.placed(function, before) + "{", "}" + w.placed(function, after)})
	for _, early := range returnsIn(s.body()) {
		if result := early.Kid(0); result != nil {
			w.wrap(function, result.Span, " "+before, after)
		}
	}
	return ""
}

// switchOn writes the statements that record the hit and return a wrong value.
func (s *signature) switchOn(id int, d design, adapt string) string {
	var table, arms string
	for i, wrong := range []value{d.high, d.low, s.identity()} {
		table += fmt.Sprintf("(%s, %t), ", quote(clip(wrong.words)), wrong.standIn)
		if wrong.ok() {
			arms += fmt.Sprintf("%s::Wrong::%s => return %s, ", runtime, []string{"High", "Low", "Identity"}[i], wrong.in(adapt, "%s").code)
		}
	}
	return fmt.Sprintf("static GUTCHECK: %[1]s::Guard = %[1]s::Guard::new(%d, %q); match GUTCHECK.wrong(&[%s]) { %s_ => {} } ", runtime, id, s.kind(), table, arms)
}

func clip(words string) string {
	if runes := []rune(words); len(runes) > 200 {
		return string(runes[:200]) + "..."
	}
	return words
}

// enter writes the statement that starts to watch a call.
func (s *signature) enter(watches bool) string {
	var args []string
	for _, p := range s.parameters {
		if watches && p.name != "" && !p.isSelf && isPrintable(p.typ, 0) {
			args = append(args, "&"+p.name)
		} else if !p.isSelf {
			args = append(args, "&"+runtime+"::Hidden")
		}
	}
	unseen := "PRESENT"
	if s.mayBeAbsent() {
		unseen = "ABSENT"
		if !watches || s.leave() == "%s" || returnsInMacro(s.body()) {
			unseen = "UNKNOWN"
		}
	}
	return fmt.Sprintf("let mut gutcheck_call = GUTCHECK.enter(&[%s], %s::%s); ", strings.Join(args, ", "), runtime, unseen)
}

// returnsInMacro reports whether a body may return a present result where leave cannot be put.
func returnsInMacro(body *node) bool {
	return body.Has(func(n *node) bool { return n.Is("return") && n.Parent.Is("token_tree") })
}

// leave writes the call that a result, in place of %s, passes through.
func (s *signature) leave() string {
	isOpaque := holds(s.returned.node, "abstract_type")
	if s.isVoid() || isOpaque && !s.mayBeAbsent() {
		return "%s"
	}
	isPresent, words := "always", "hidden"
	switch {
	case s.result.name == "Option":
		isPresent = "is_some"
	case s.result.isResult() && s.result.arg(0).shape().name == "Option":
		isPresent = "is_ok_some"
	case s.result.isResult():
		isPresent = "is_ok"
	}
	if isPrintable(s.returned, 0) {
		words = "shown"
	} else if s.result.isResult() && isPrintable(s.result.arg(0), 0) {
		words = "shown_if_ok"
	}
	typ := "::<" + oneLine(s.returned.node) + ">"
	if isOpaque {
		typ = ""
	}
	return fmt.Sprintf("%[1]s::Call::leave%s(%%s, &mut gutcheck_call, %[1]s::%[3]s, %[1]s::%[4]s)", runtime, typ, isPresent, words)
}

const either = runtime + "_either"

// unifier holds the code that gives the real and the wrong result, in place of %s, one type.
type unifier struct{ real, wrong string }

// opaque returns the unifier that an impl Trait result needs, alone or in an Option or Result.
func (s *signature) opaque() (u unifier, fits bool) {
	if !holds(s.returned.node, "abstract_type") {
		return unifier{"%s", "%s"}, true
	}
	inner, apply := s.result, "%[1]s(%%s)"
	if s.mayBeAbsent() {
		inner, apply = s.result.arg(0).shape(), std+"::result::Result::map(%%s, %[1]s)"
	}
	if s.result.name == "Option" {
		apply = std + "::option::Option::map(%%s, %[1]s)"
	}
	traits := inner.bounds()
	switch {
	case traits == nil || slices.ContainsFunc(traits, func(trait *node) bool { return holds(trait, "abstract_type") }):
		return unifier{}, false
	case traits[0].Is("function_type") && !s.mayBeAbsent():
		// Only the compiler can implement Fn, but a box of one is one too.
		boxed := "{ let boxed: " + std + "::boxed::Box<dyn" + strings.TrimPrefix(oneLine(inner.node), "impl") + "> = " + std + "::boxed::Box::new(%s); boxed }"
		return unifier{boxed, boxed}, true
	case lastSegment(traits[0]) == "Future":
		return unifier{fmt.Sprintf(apply, either+"::pinned"), fmt.Sprintf(apply, either+"::Either::Wrong")}, true
	case lastSegment(traits[0]) == "IntoIterator" && !s.mayBeAbsent():
		return unifier{either + "::Either::Real(" + std + "::iter::IntoIterator::into_iter(%s))", either + "::Either::Wrong(%s)"}, true
	}
	return unifier{fmt.Sprintf(apply, either+"::Either::Real"), fmt.Sprintf(apply, either+"::Either::Wrong")}, !traits[0].Is("function_type")
}
