package oracle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// projects hold a changed function fee, an unchanged one, and a test file with a place for a name and a body.
var projects = map[string]struct{ source, code, tests, frame string }{
	"js": {
		"src/fees.js", "export const RATES = [1];\nexport function fee(total) { return { due: total * 2, owner: find(total), big: total >= 100 }; }\nexport function other(x) { return x; }\n", "test/fees.test.jsx",
		"import assert from 'node:assert';\nimport fs, { readFileSync } from 'node:fs';\nimport { expect, test, vi } from 'vitest';\nimport { render, renderHook, screen } from '@testing-library/react';\n" +
			"import * as fees from '../src/fees.js';\nimport { fee, fee as Fee, other, RATES } from '../src/fees.js';\nconst LIMIT = 100;\nlet shared;\n" +
			"function copy(total) { return total >= LIMIT ? 0 : 499; }\ntest('%s', async (t) => {\n%s\n});\n",
	},
	"py": {
		"fees.py", "RATES = [1]\ndef fee(total, rate=1):\n    return [0 if total >= 100 else 499]\ndef other(x):\n    return x\n", "test_fees.py",
		"import inspect, math, os, sys, unittest, fees\nfrom pathlib import Path\nfrom unittest.mock import Mock, patch\nfrom fees import fee, other, RATES\n" +
			"def reference(total):\n    return fee(total=total, rate=2)\nclass TestIt(unittest.TestCase):\n  def test_%s(self):\n    %s\n",
	},
	"go": {
		"fees.go", "package fees\ntype cart struct{ n int }\nfunc fee(total int) []int { if total >= 100 { return []int{0} }; return []int{499} }\nfunc other(x int) int { return x }\n", "fees_test.go",
		"package fees\nimport (\"os\"; \"runtime\"; \"slices\"; \"strings\"; \"testing\"; \"github.com/stretchr/testify/assert\")\nfunc Test_%s(t *testing.T) {\n%s\n}\n",
	},
	"java": {
		"src/main/java/Fees.java", "class Fees {\n  static int[] fee(int total) { return new int[] { total >= 100 ? 0 : 499 }; }\n}\n", "src/test/java/FeesTest.java",
		"import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\nclass FeesTest {\nint copy(int total) { return total >= 100 ? 0 : 499; }\n@Test void %s() {\n%s\n}\n}\n",
	},
	"rs": {
		"src/lib.rs", "pub fn fee(total: u32) -> Vec<u32> { vec![if total >= 100 { 0 } else { 499 }] }\n", "tests/fees.rs",
		"use fees::fee;\n#[test]\nfn %s() {\n%s\n}\n",
	},
}

type sample struct {
	sources *catalog.Catalog
	written catalog.Written
	changed catalog.Definition
}

// readSample reads "LANGUAGE BODY" or "LANGUAGE:NAME BODY".
func readSample(t *testing.T, line string) sample {
	t.Helper()
	head, body, _ := strings.Cut(line, " ")
	language, name, _ := strings.Cut(head+":boundary", ":")
	name, _, _ = strings.Cut(name, ":")
	project, root := projects[language], t.TempDir()
	files := map[string]string{
		project.source: project.code, project.tests: fmt.Sprintf(project.frame, name, strings.ReplaceAll(body, "\n", "\n    ")),
		"go.mod": "module fees\n", "Cargo.toml": "[package]\nname = \"fees\"\n",
	}
	var paths []string
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
		paths = append(paths, name)
	}
	sources := &catalog.Catalog{Tree: source.NewTree(root, paths), Excluded: func(string) bool { return false }}
	code, tests := sources.Document(project.source), sources.Document(project.tests)
	require.NotEmpty(t, tests.Tests, line)
	require.NotNil(t, tests.Tests[0].Body, line)
	function := &code.Functions[slices.IndexFunc(code.Functions, func(f source.Function) bool { return f.Name == "fee" })]
	return sample{sources, catalog.Written{Document: tests, Test: &tests.Tests[0]}, catalog.Definition{Document: code, Function: function}}
}
