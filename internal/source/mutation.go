package source

import (
	"fmt"
	"regexp"
	"strings"
)

// Mutator is a Language that has line mutants.
type Mutator interface {
	// Mutations lists the mutants inside the file's functions, in the order in which ids tell equal ones apart.
	Mutations(tree *Tree, path string, content []byte) ([]Mutation, error)
}

// Mutation is one small edit of a line.
type Mutation struct {
	Kind MutationKind
	// Span is the text that Replacement takes the place of; applying that edit by hand gives the mutant.
	Span                  Span
	Original, Replacement string
	// Left and Right are the operands of a comparison or other binary operator, as written.
	Left, Right string
	// Skip, unless empty, says why the mutant is listed and not tried.
	Skip Skip
}

// Skip is a reason not to try a line mutant.
type Skip string

// The reasons.
const (
	Logging    Skip = "logging"    // it changes only what is logged
	Equivalent Skip = "equivalent" // the language gives it the meaning of the original
	Hangs      Skip = "hangs"      // it could only stop the program from ending
)

// MutationKind names a family of line mutants.
type MutationKind string

// The families.
const (
	ConditionTrue     MutationKind = "condition-true"
	ConditionFalse    MutationKind = "condition-false"
	ClauseTrue        MutationKind = "clause-true"
	ClauseFalse       MutationKind = "clause-false"
	ComparisonNegated MutationKind = "comparison-negated"
	ComparisonMoved   MutationKind = "comparison-boundary"
	LogicSwapped      MutationKind = "logical-operator"
	ArithmeticSwapped MutationKind = "arithmetic"
	BooleanFlipped    MutationKind = "boolean-literal"
	ReturnReplaced    MutationKind = "return-value"
	CallRemoved       MutationKind = "call-removed"
)

const (
	plainTerm    = `-?([\w.]+(\.len\(\))?|len\([\w.]+\))`
	plainOperand = plainTerm + `( ?[-+*] ?` + plainTerm + `)*`
)

// plainComparison matches one whose operands can be evaluated again to no effect.
var plainComparison = regexp.MustCompile(`^` + plainOperand + ` ?[<>]=? ?` + plainOperand + `$`)

// takesInfectionCheck reports whether the unmutated code can tell when the mutant would have had another value.
func (m Mutation) takesInfectionCheck() bool {
	switch m.Kind {
	case ConditionTrue, ConditionFalse:
		return true
	case ComparisonMoved:
		return plainComparison.MatchString(m.Original) && !strings.Contains(m.Original, "--")
	}
	return false
}

// InfectionCheck returns the text around the original that evaluates infected, which is false, only where the mutant
// would differ. It serves the languages whose conditions are booleans, with the operators of C.
func (m Mutation) InfectionCheck(infected string) (before, after string) {
	switch m.Kind {
	case ConditionTrue:
		return "((", ") || (" + infected + "))"
	case ConditionFalse:
		return "((", ") && !(" + infected + "))"
	}
	return fmt.Sprintf("(((%[1]s) <= (%[2]s) && (%[1]s) >= (%[2]s) && (%[3]s)) || (", m.Left, m.Right, infected), "))"
}
