package node

import (
	"cmp"
	"fmt"
)

// dialect is how a runner's tests are written, for the self-check.
type dialect struct {
	script    string
	header    string
	declare   string // the function that declares a test, if not "test"
	parameter string // of a test's function
	equal     string // a format with the actual and the expected value
	esm       bool
}

const plantedFunctions = `function double(number) {
  return number * 2; // was: return number + 2;
}

function greet(name) {
  return 'Hello, ' + name; // was: return 'Hello,' + name;
}
`

const plantedTests = `%[1]s
%[2]s

%[6]s('doubles a number', (%[3]s) => {
  %[4]s;
});

%[6]s('greets by name', (%[3]s) => {
  %[5]s;
});
`

// project is one function whose result is pinned, and one whose test checks only a type.
func (d dialect) project() map[string][]byte {
	kind, exports, imports := "commonjs", "module.exports = { double, greet };", "const { double, greet } = require('../src/planted.js');"
	if d.esm {
		kind, exports, imports = "module", "export { double, greet };", "import { double, greet } from '../src/planted.js';"
	}
	return map[string][]byte{
		"package.json":   fmt.Appendf(nil, "{\"type\": %q, \"scripts\": {\"test\": %q}}\n", kind, d.script),
		"src/planted.js": fmt.Appendf(nil, "%s\n%s\n", plantedFunctions, exports),
		"test/planted.test.js": fmt.Appendf(nil, plantedTests, d.header, imports, d.parameter,
			fmt.Sprintf(d.equal, "double(21)", "42"), fmt.Sprintf(d.equal, "typeof greet('Ada')", "'string'"), cmp.Or(d.declare, "test")),
	}
}
