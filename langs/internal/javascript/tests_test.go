package javascript

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

func TestFindsTests(t *testing.T) {
	file := parsed(t, "a.test.js", `
		import { test as check, describe } from 'node:test'
		const withUser = check.extend({})
		describe.skip('outer', () => {
			describe('inner', () => { it("it's \u00e9", () => {}) })
		})
		check('parent', async (t) => { await t.test('child', () => {}) })
		withUser.only('focused', () => {})
		check('later', { todo: true }, () => {})
		check('on Linux', { skip: isWindows }, () => {})
		it('skips itself', function () { this.skip() })
		it('has no body')
		check.beforeEach(() => {});
		/a/.test('a')`)
	var got []string
	for _, test := range file.Tests {
		got = append(got, fmt.Sprint(test.Line, test.Suite, test.Name, " ", test.Disabled, test.Focused))
	}
	assert.Equal(t, []string{
		"5 [outer inner]it's é true false", "7 []parent false false", "8 []focused false true", "9 []later true false",
		"10 []on Linux false false", "11 []skips itself true false", "12 []has no body true false",
	}, got)
}

func TestPatternsMatchTheRunnersTitles(t *testing.T) {
	for content, titles := range map[string][2]string{
		"it.each([[1]])('%i rows (all)', () => {})": {"20 rows (all)", "20 rows all"},
		"test.each`a`('f($a.b) is $c', () => {})":   {"f(1) is 2", "g(1) is 2"},
		"for (const a of b) it(`reads ${a}?`, f)":   {"reads x?", "reads x"},
		"it('reads ' + a + '.', () => {})":          {"reads x.", "reads xy"},
	} {
		pattern := regexp.MustCompile(parsed(t, "a.test.js", content).Tests[0].Pattern)
		assert.True(t, pattern.MatchString(titles[0]), content)
		assert.False(t, pattern.MatchString(titles[1]), content)
	}
}

func TestATestsDigestIgnoresItsTitle(t *testing.T) {
	tests := parsed(t, "a.test.js", "it('a', () => f(1)); it('b', () => f(1)); it('a', () => f(2)); it.each([1])('a', () => f(1))").Tests
	assert.Equal(t, tests[0].Digest, tests[1].Digest)
	assert.NotEqual(t, tests[0].Digest, tests[2].Digest)
	assert.NotEqual(t, tests[0].Digest, tests[3].Digest)
}

func TestPinFollowsTheTestsStyle(t *testing.T) {
	for content, want := range map[string]string{
		"it('a', () => expect(f()).toBeDefined())":          "expect({call}).toEqual({result});",
		"it('a', () => expect(f()).to.exist)":               "expect({call}).to.deep.equal({result});",
		"it('a', async () => assert.ok(await f()))":         "assert.deepStrictEqual(await {call}, {result});",
		"import test from 'ava'; test('a', (t) => { f() })": "t.deepEqual({call}, {result});",
	} {
		assert.Equal(t, want, parsed(t, "a.test.js", content).Tests[0].Pin, content)
	}
}

const testedProject = `
-- package.json --
{"devDependencies": {"supertest": "7"}}
-- src/a.js --
-- test/checks.js --
export const same = (a, b) => assert.equal(a, b)
-- test/data.js --
export const sample = () => [1]
`

const testHeader = `
	import { f, checkLimit } from '../src/a.js'
	import { same } from './checks.js'
	import { sample } from './data.js'
	import { deepEqual as eq } from 'node:assert'
	import request from 'supertest'
`

func readTest(t *testing.T, tree *source.Tree, content string) steps.Reading {
	t.Helper()
	file, err := Language{}.Parse(tree, "test/a.js", []byte(testHeader+content))
	require.NoError(t, err)
	require.False(t, file.Damaged, content)
	return steps.Read(file.Tests[0].Body, file.Helpers)
}

func TestWhatATestDoesWithAResult(t *testing.T) {
	tree := treeOf(t, testedProject)
	for way, bodies := range map[steps.Way][]string{
		steps.SelfCompared: {
			"const a = f(1); expect(f(1)).toEqual(a)", "eq(await f('a'), await f(\"a\"))", "t.is(f(1), f(1))",
			"assert(f(1) === f(1))", "f(1).should.eql(f(1))", "t.assert.strictEqual(f(1).id, f(1).id)",
			"const items = sample(); expect(f(items)).to.deep.equal(f(items))", "expect(JSON.stringify(f())).toBe(JSON.stringify(f()))",
		},
		steps.TypeTested: {
			"expect(typeof f()).toBe('number')", "expect(f()).toBeInstanceOf(Array)", "expect(f()).toEqual(expect.any(String))",
			"expect(f()).to.be.a('string')", "assert.isNumber(f())", "t.true(Array.isArray(f()))", "f().should.be.a.String()",
			"await expect(f()).resolves.toBeTypeOf('number')", "if (typeof f() !== 'number') throw new Error()",
			"const { id } = f(); assert.equal(typeof id, 'number', 'an id')", "assert.ok(f().every((a) => typeof a === 'number'))",
			"for (const a of f()) assert(a instanceof Date)", "isNumber(f())",
		},
		steps.NullTested:  {"expect(f()).toBeDefined()", "expect(f()).not.toBeNull()", "expect(f()).to.exist", "assert.notEqual(f(), undefined)", "should.exist(f())"},
		steps.TruthTested: {"expect(f()).toBeTruthy()", "assert.ok(f())", "t.truthy(f())", "expect(f()).to.be.ok"},
		steps.ErrorWanted: {"expect(() => f()).toThrow()", "await assert.rejects(f())", "await expect(f()).rejects.toThrow('no')"},
		steps.Checked: {
			"expect(f()).toBe(3)", "expect(f(1)).toBe(f(2))", "expect(f()).toBeInstanceOf(Cart)", "expect(f()).not.toContain('a')",
			"expect(() => f()).not.toThrow()", "expect(f()).toMatchSnapshot()", "expect(f()).to.be.an('array').that.is.empty",
			"expect(f()).toEqual({ id: expect.any(Number) })", "assert(f(2) > f(1))", "t.snapshot(f())", "same(f(), f())",
			"expect(f().id).toBeDefined()", "expect(f()).toBeNull()", "request(f())", "verifyAll(f())", "expect(f()).to.be.true",
		},
	} {
		for _, body := range bodies {
			reading := readTest(t, tree, "const isNumber = (a) => expect(typeof a).toBe('number'); test('a', async (t) => {"+body+"})")
			assert.Equal(t, way, reading.Uses["f"].Ways, body)
		}
	}
}

func TestAProjectFunctionNamedLikeAnAssertionIsStillRead(t *testing.T) {
	reading := readTest(t, treeOf(t, testedProject), "test('a', () => expect(typeof checkLimit(1)).toBe('boolean'))")
	assert.Equal(t, steps.TypeTested, reading.Uses["checkLimit"].Ways)
}

func TestWhetherATestCanFail(t *testing.T) {
	tree := treeOf(t, testedProject)
	for asserts, contents := range map[bool][]string{
		false: {
			"test('a', () => { f(sample()); console.log(f()) })",
			"test('a', (t) => { f(); t.pass() })",
			"test('a', () => { f(); expect(true).toBe(true) })",
			"test('a', () => { expect(f()); expect(f()).toBeDefined })",
			"test('a', () => { try { expect(f()).toBe(1) } catch (error) { console.error(error) } })",
			"test('a', () => { f().then((a) => expect(a).toBe(1)) })",
			"test('a', () => f().then((a) => expect(a).toBe(1)).catch(() => {}))",
			"test('a', (done) => { f(); done() })",
			"describe('b', () => afterEach(() => expect(a).toBe(1))); test('a', () => { f() })",
		},
		true: {
			"test('a', () => { let caught; try { expect(f()).toBe(1) } catch (error) { caught = error } })",
			"test('a', async () => { f().then((a) => expect(a).toBe(1)); await flush() })",
			"test('a', (done) => { f().then((a) => { expect(a).toBe(1); done() }) })",
			"test('a', (done) => { f(() => done()) })",
			"test('a', (done) => { f(done) })",
			"test('a', (t) => { t.plan(1); f() })",
			"test('a', (t) => t.test('b', (inner) => inner.assert.equal(f(), 1)))",
			"test('a', () => { checkLimit(f()) })",
			"test('a', () => { f(); screen.getByText('Total') })",
			"test('a', () => { f(); matchesGolden('a') })",
			"afterEach(() => expect(errors).toEqual([])); test('a', () => { f() })",
			"const sink = { write(a) { assert.equal(a, 1) } }; test('a', () => { f(sink) })",
			"const macro = test.macro((t, a) => t.is(f(a), 1)); test(macro, 2)",
			"test('a', importedMacro, 1)",
			"const equal = (context, a) => context.is(a, 1); test('a', (t) => equal(t, f()))",
		},
	} {
		for _, content := range contents {
			assert.Equal(t, asserts, readTest(t, tree, content).Asserts, content)
		}
	}
}
