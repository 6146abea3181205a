package crap_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"gutcheck/features/crap"
	"gutcheck/internal/coverage"
)

const recordedRoot = "/home/runner/work/shop/shop"

// recorded gives, for each archive in testdata, each function's complexity and coverage.
var recorded = map[string]map[string]string{
	"js":    {"price": "2 50%", "refund": "3 0%", "outer": "1 100%", "outer.inner": "1 0%", "sign": "2 0%", "unused": "2 never loaded"},
	"py":    {"price": "2 50%", "refund": "3 0%", "outer": "2 100%", "outer.inner": "1 0%"},
	"go":    {"Price": "2 50%", "Refund": "2 0%", "Outer": "1 100%", "Outer.inner": "1 0%", "Nothing": "1 100%"},
	"java":  {"Price.price": "2 50%", "Price.refund": "3 0%"},
	"rs":    {"price": "2 50%", "refund": "2 0%"},
	"swift": {"Till.price": "2 67%", "Till.refund": "3 0%"},
}

// savedAs are the ways in which one export may reach us. root is where the project now is.
var savedAs = map[string]func(export, root string) string{
	"from another machine": func(export, _ string) string { return export },
	"from this folder": func(export, root string) string {
		return strings.ReplaceAll(export, recordedRoot, filepath.ToSlash(root))
	},
	"relative":     func(export, _ string) string { return strings.ReplaceAll(export, recordedRoot, ".") },
	"on a drive":   func(export, _ string) string { return strings.ReplaceAll(export, recordedRoot, "D:/a/shop") },
	"BOM and CRLF": func(export, _ string) string { return "\uFEFF" + strings.ReplaceAll(export, "\n", "\r\n") },
	"UTF-16": func(export, _ string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export)
		return encoded
	},
}

func write(t *testing.T, root, name, content string) string {
	t.Helper()
	file := filepath.Join(root, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, []byte(content), 0o644))
	return file
}

func figures(result crap.Result) map[string]string {
	found := map[string]string{}
	for _, score := range result.Functions {
		found[score.Fn] = fmt.Sprintf("%d %.0f%%", score.Complexity, score.Coverage*100)
		if score.NeverLoaded {
			found[score.Fn] = fmt.Sprintf("%d never loaded", score.Complexity)
		}
	}
	return found
}

func TestExportsOfRealTools(t *testing.T) {
	for name, want := range recorded {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		require.NoError(t, err)
		root := t.TempDir()
		for _, file := range archive.Files {
			write(t, root, file.Name, string(file.Data))
		}
		for _, file := range archive.Files {
			if path.Dir(file.Name) != "exports" {
				continue
			}
			for way, save := range savedAs {
				t.Run(name+"/"+path.Base(file.Name)+"/"+way, func(t *testing.T) {
					export := coverage.Export{Format: coverage.Format(path.Ext(file.Name)[1:]), Path: write(t, root, file.Name, save(string(file.Data), root))}
					result, err := crap.Measure(t.Context(), crap.Options{Dir: root, Exports: []coverage.Export{export}})
					require.NoError(t, err)
					assert.Equal(t, want, figures(result))
					assert.Empty(t, result.Warnings)
				})
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for name := range recorded {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		require.NoError(f, err)
		for _, file := range archive.Files {
			if path.Dir(file.Name) == "exports" {
				f.Add(file.Data)
			}
		}
	}
	formats := []coverage.Format{coverage.Lcov, coverage.Cobertura, coverage.JaCoCo, coverage.GoProfile, coverage.LLVM, coverage.XCResult}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, format := range formats {
			report, err := coverage.Parse(format, content)
			if err != nil {
				continue
			}
			for _, file := range report.Files {
				assert.LessOrEqual(t, file.Total().Covered, file.Total().Total)
			}
		}
	})
}
