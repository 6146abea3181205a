// Package junit knows the test libraries of the JVM: which methods are tests, and which calls are assertions.
// It works on lowered steps, so Java and Kotlin share it.
package junit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

// Annotations maps the simple name of each annotation to the text of its arguments.
type Annotations map[string]string

func (a Annotations) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := a[name]; return ok })
}

// Class is a class of test code.
type Class struct {
	Name        string
	Outer       *Class
	Annotations Annotations
	// Supertypes is the text of what it extends and implements.
	Supertypes string
}

// Method is a function of test code.
type Method struct {
	Name          string
	Class         *Class // nil at the top level
	Annotations   Annotations
	Parameters    []string
	Line, EndLine int
	Digest        string
	// Body is a Block whose assertions are still plain calls; nil if it could not be read.
	Body *steps.Node
}

var (
	testAnnotations = []string{"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property", "FuzzTest"}
	hookAnnotations = []string{
		"Before", "After", "BeforeClass", "AfterClass", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "BeforeTest", "AfterTest",
	}
	// assertingAnnotations make a test fail in ways that its body does not show.
	assertingAnnotations = []string{"TestFactory", "Property", "FuzzTest", "Timeout", "ExtendWith"}

	// assertingFields finds rules and extensions, which may check anything after a test.
	assertingFields = regexp.MustCompile(`@(get:)?(Rule|ClassRule|RegisterExtension)\b`)
	// aboutEquality finds the tests for which two equal calls are the way to exercise equals or hashCode.
	aboutEquality = regexp.MustCompile(`(?i)equal|hash_? ?code|reflexive|symmetric`)
)

// Read sorts the methods of one file into tests and helpers, and finds their assertions.
func Read(content []byte, methods []Method) ([]source.Test, map[string]*steps.Node) {
	reader := newReader(content, methods)
	helpers := map[string]*steps.Node{}
	hooksAssert := assertingFields.Match(content)
	for _, method := range methods {
		if method.isTest() {
			continue
		}
		if !reader.opaque[method.Name] {
			body := reader.statement(method.Body)
			helpers[method.Name] = &steps.Node{Kind: steps.Func, Line: method.Line, Names: method.Parameters, Kids: body.Kids}
		}
		if method.Annotations.has(hookAnnotations...) {
			hooksAssert = hooksAssert || method.Body == nil || reader.mayAssert(reader.statement(method.Body))
		}
	}
	var tests []source.Test
	for _, method := range methods {
		if method.isTest() {
			tests = append(tests, reader.test(method, hooksAssert))
		}
	}
	return tests, helpers
}

func (m Method) isTest() bool {
	return m.Class != nil && (m.Annotations.has(testAnnotations...) ||
		m.Class.Supertypes == "TestCase" && strings.HasPrefix(m.Name, "test") && len(m.Parameters) == 0)
}

func (r *reader) test(method Method, hooksAssert bool) source.Test {
	test := source.Test{
		Name: method.Name, Line: method.Line, EndLine: method.EndLine, Digest: method.Digest, Pin: r.pin,
		Disabled: method.Annotations.has("Disabled", "Ignore"),
	}
	unseen := hooksAssert || method.Annotations.has(assertingAnnotations...) || method.Annotations["Test"] != ""
	for class := method.Class; class != nil; class = class.Outer {
		test.Suite = slices.Insert(test.Suite, 0, class.Name)
		test.Disabled = test.Disabled || class.Annotations.has("Disabled", "Ignore")
		unseen = unseen || class.Annotations.has("ExtendWith", "RunWith", "Timeout") || class.Supertypes != "" && class.Supertypes != "TestCase"
	}
	if method.Body == nil {
		return test
	}
	own := *r
	own.testsEquality = aboutEquality.MatchString(method.Name)
	own.constructed = constructed(method.Body)
	test.Body = own.statement(method.Body)
	if expectsError.MatchString(method.Annotations["Test"]) {
		throws := &steps.Node{Kind: steps.Check, Assert: steps.Throws, Text: "expected", Line: method.Line, Kids: []*steps.Node{test.Body}}
		test.Body = &steps.Node{Kind: steps.Block, Line: method.Line, Kids: []*steps.Node{throws}}
	} else if unseen {
		test.Body.Kids = append(test.Body.Kids, &steps.Node{Kind: steps.Check, Assert: steps.Other, Line: method.Line})
	}
	return test
}

var expectsError = regexp.MustCompile(`\bexpected(Exceptions)?\s*=`)

func newReader(content []byte, methods []Method) *reader {
	mentions := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(content, []byte(text)) })
	}
	r := &reader{
		messageFirst: mentions("org.junit.Assert", "junit.framework"),
		messageLast:  mentions("org.junit.jupiter", "kotlin.test", "org.testng"),
		helpers:      map[string]bool{},
		opaque:       map[string]bool{},
		pin:          "assertEquals({result}, {call})",
	}
	if mentions("org.assertj", "common.truth", "assertk") {
		r.pin = "assertThat({call}).isEqualTo({result})"
	}
	for _, method := range methods {
		if !method.isTest() {
			// A call of an overloaded helper cannot be told from a call of its namesake.
			r.opaque[method.Name] = r.helpers[method.Name] || method.Body == nil
			r.helpers[method.Name] = true
		}
	}
	return r
}

// constructed returns the variables that hold the result of a constructor.
func constructed(body *steps.Node) map[string]bool {
	variables := map[string]bool{}
	body.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Bind && len(n.Names) == 1 && len(n.Kids) == 1 && isConstruction(n.Kids[0]) {
			variables[n.Names[0]] = true
		}
		return true
	})
	return variables
}
