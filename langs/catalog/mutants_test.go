package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

var frames = map[string]string{
	"js":   "const debug = require('debug')('app');\nfunction f(a, b) {\n%\n}\n",
	"py":   "def f(a, b):\n %\n",
	"go":   "package p\nimport (\"log\"; \"sync\")\nfunc f(a, b int, out *log.Logger, mu *sync.Mutex) {\n%\n}\n",
	"rs":   "fn f(mut a: i32, b: i32) {\n%\n}\n",
	"java": "class A { void f(int a, int b) {\n%\n} }\n",
	"kt":   "fun f(a: Int, b: Int) {\n%\n}\n",
}

func mutantsOf(t *testing.T, extension, body string) []Mutant {
	t.Helper()
	if extension == "py" {
		body = strings.ReplaceAll(body, "\n", "\n ")
	}
	path, root := "a."+extension, t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, path), []byte(strings.Replace(frames[extension], "%", body, 1)), 0o600))
	sources := &Catalog{Tree: source.NewTree(root, []string{path})}
	mutants, err := sources.Mutants(sources.Document(path))
	require.NoError(t, err)
	require.NotEmpty(t, mutants, body)
	return mutants
}

func TestCodeThatOnlyLogsIsSkipped(t *testing.T) {
	for extension, body := range map[string]string{
		"js":   "if (a > b) console.warn(a + 1); else this.#logger?.info(a); debug('%d', a - 1)",
		"py":   "if len(a) > b: logging.getLogger(__name__).info(a + 1)\nelif b: self._log.debug(a)\nelse: LOG.error(b)",
		"go":   "if a > b { log.Println(a + 1) }\nout.Printf(\"%d\", a-1)",
		"rs":   "if a > b { log::warn!(\"x\"); } else { debug!(\"y\"); }",
		"java": "if (log.isDebugEnabled() && a > b) { log.debug(\"\", a + 1); }",
		"kt":   "if (a > b) logger.info { a + 1 }\nLog.d(TAG, a - 1)",
	} {
		for _, mutant := range mutantsOf(t, extension, body) {
			assert.Equal(t, source.Logging, mutant.Skip, "%s: %s", extension, mutant.Original)
		}
	}
}

func TestWhatIsSkipped(t *testing.T) {
	for _, c := range []struct{ extension, body, skipped string }{
		{"js", "g(a + 0, a * 1, a % 1, a + 1)", "equivalent a - 0; equivalent a / 1"},
		{"js", "g(a > b ? a : b)", "equivalent a >= b"},
		{"js", "g(a > b ? a : 0)", ""},
		{"py", "if a < 0: a = -a", "equivalent a <= 0"},
		{"py", "if g(): h()\nelif a > b: a = b\nelse: h()", ""},
		{"go", "if a > b { a = b }\n_ = make([]int, a+1, b+1)", "equivalent a >= b; equivalent b-1"},
		{"go", "if a > b { a = b; g() }", ""},
		{"rs", "if a > b { a = b; }", "equivalent a >= b"},
		{"java", "if (a > b) { a = b; }", "equivalent a >= b"},
		{"kt", "g(if (a > b) a else b)", "equivalent a >= b"},

		{"js", "for (a += 2; a < 9; a += 1) b += 1", "hangs a -= 1"},
		{"js", "while (a < b.size) size += 1", ""},
		{"py", "while a < 9:\n a += 1\n b += 2", "hangs -1"},
		{"rs", "while a < 9 { a += 1; }\na += 2;", "hangs a -= 1"},
		{"go", "mu.Lock()\ndoor.Lock()", "hangs "},

		{"js", "if (!save(a)) console.warn(b)", "logging void 0"},
		{"js", "catalog.add(a); dialog.error(b); log.push(a); metrics.count(a); trace(a); throw new HttpError(a ? 403 : 404)", ""},
		{"js", "// Fast path.\nif (a) return decodeSlow(a)\nif (b / a >= 0.7) g()", ""},
		{"py", "print(a)\ntime.sleep(b)\nmath.log(a + 1)\nassert a > b", ""},
		{"go", "if a == b { return }\nif a > b { machine.Stop() }", ""},
		{"rs", "stock.reserve(a); event(b);", ""},
		{"java", "auditLog.add(a); System.out.println(b);", ""},
	} {
		var skipped []string
		for _, mutant := range mutantsOf(t, c.extension, c.body) {
			if mutant.Skip != "" {
				skipped = append(skipped, string(mutant.Skip)+" "+mutant.Replacement)
			}
		}
		assert.Equal(t, c.skipped, strings.Join(skipped, "; "), c.body)
	}
}

func TestAnEqualMutantInALogOrAFailureLeavesAnIDAlone(t *testing.T) {
	lastID := func(extension, body string) string {
		mutants := mutantsOf(t, extension, body)
		return mutants[len(mutants)-1].ID
	}
	assert.Equal(t, lastID("js", "g(a + 1)"), lastID("js", "console.log(a + 1); if (b) throw h(a + 1); g(a + 1)"))
	assert.Equal(t, lastID("py", "g(a + 1)"), lastID("py", "assert h(a + 1)\ng(a + 1)"))
	assert.NotEqual(t, lastID("py", "g(a + 1)"), lastID("py", "h(a + 1)\ng(a + 1)"))
}
