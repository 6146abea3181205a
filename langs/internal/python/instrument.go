package python

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

//go:embed runtime/*.py
var runtimeFiles embed.FS

// runtimeFolder is where the guards' run-time stands in the copy. The pytest plugin loads it from there too.
// It is one level down because unittest's discovery imports any package at the top.
const runtimeFolder = ".gutcheck-python/runtime"

var (
	// prologue is what must stay at the top of a file: a byte order mark, a shebang, a coding line.
	prologue = regexp.MustCompile(`^\x{feff}?(?:[ \t\f]*(?:#[^\r\n]*)?\r?\n)*`)
	// In these encodings the byte of a backslash can be the second half of a letter.
	ambiguousEncoding = regexp.MustCompile(`(?i)coding[:=]\s*(s(hift)?[-_]?jis|cp932|cp936|cp950|gbk|gb18030|big5|johab|iso[-_]?2022)`)
	escapeBlock       = strings.NewReplacer(`\`, `\\`, `'''`, `\'\'\'`)
	escapeLine        = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "")
	literals          = map[bool]string{true: "True", false: "False"}
	compilers         = []string{"jit", "njit", "vectorize", "guvectorize", "cfunc", "script", "stencil"}
)

// Instrument turns each file into one statement that hands the file's own text, on its own lines, to the run-time.
// That adds the guards as it compiles the text: see runtime/inject.py.
func (Language) Instrument(job source.Job) (source.Instrumented, error) {
	done := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}}
	boot := filepath.Join(job.Root, runtimeFolder, "boot.py")
	for _, file := range job.Files {
		root, err := parse(file.Content)
		if err != nil {
			return done, fmt.Errorf("read %s: %w", file.Path, err)
		}
		plans := []string{planFunctions(job.Tree, root, file, done.Refused), planSwitches(file, done.Refused), planMarks(root, file, done.Refused)}
		if strings.Join(plans, "") != "" {
			done.Files[file.Path] = wrap(file.Content, boot, plans)
		}
	}
	if len(done.Files) == 0 {
		return done, nil
	}
	done.Files[path.Join(runtimeFolder, "state")] = []byte(job.State)
	return done, fs.WalkDir(runtimeFiles, "runtime", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			done.Files[path.Join(runtimeFolder, entry.Name())], err = runtimeFiles.ReadFile(name)
		}
		return err
	})
}

func wrap(content []byte, boot string, plans []string) []byte {
	head := prologue.Find(content)
	return fmt.Appendf(nil,
		`%sexec((__import__("sys").modules.get("_gutcheck") or __import__("runpy").run_path(%s)["runtime"]).compiled(%d, [%s], '''%s\n'''))`,
		head, strconv.QuoteToASCII(boot), bytes.Count(head, []byte("\n"))+1, strings.Join(plans, "], ["), escapeBlock.Replace(string(content[len(head):])))
}

// planFunctions writes the guards as runtime/inject.py reads them.
func planFunctions(tree *source.Tree, root *syntax.Node, file source.FileJob, refused map[int]string) string {
	var base *syntax.Node
	byStart := map[int]definition{}
	for _, found := range definitions(root) {
		byStart[whole(found.node).Span.Start] = found
	}
	var plan strings.Builder
	for _, guard := range file.Guards {
		switch found, ok := byStart[guard.Function.Span.Start]; {
		case !ok || guard.Fallback > 0:
			refused[guard.ID] = "no guard can be placed in it"
		case hasDecorator(found.node, compilers...):
			refused[guard.ID] = "its decorator compiles the body, which a guard cannot be part of"
		case !isEscapable(file.Content):
			refused[guard.ID] = encodingRefusal
		default:
			old := "None"
			if guard.Old != nil {
				if base == nil {
					base, _ = parse(guard.Old.Content) // with no tree, the old body is refused
				}
				old = oldBody{tree: tree, file: file, today: found.node}.plan(guard.Old, base, refused)
			}
			fmt.Fprintf(&plan, `(%d, %s, "%s", "%s", %d, %s, %s), `, guard.ID, position(file.Content, found.node.Span.Start),
				escapeLine.Replace(found.name), resultKind(found), found.receivers(), literals[convention.NamesPath(found.name)], old)
		}
		if refusal := refused[guard.ID]; refusal != "" && guard.Old != nil {
			refused[guard.Old.ID] = refusal
		}
	}
	return plan.String()
}

func planSwitches(file source.FileJob, refused map[int]string) string {
	var plan strings.Builder
	for _, each := range file.Switches {
		if !isEscapable(file.Content) {
			refused[each.ID] = encodingRefusal
			continue
		}
		span := each.Mutation.Span
		fmt.Fprintf(&plan, `(%d, %s, %s, "%s", %d), `, each.ID, position(file.Content, span.Start), position(file.Content, span.End),
			escapeLine.Replace(each.Mutation.Replacement), each.InfectionCheck)
	}
	return plan.String()
}

const encodingRefusal = "the file's encoding is not supported: save it as UTF-8"

func isEscapable(content []byte) bool { return !ambiguousEncoding.Match(prologue.Find(content)) }

func resultKind(found definition) string {
	switch returns := returnsOf(found.node); {
	case returns == source.ReturnsNothing:
		return "nothing"
	case returns == source.ReturnsError:
		return "error"
	case yieldsOnce(found.node):
		return "context"
	}
	return "value"
}

// position gives an offset as "line, column", with the column in characters of UTF-8 or a one-byte encoding.
func position(content []byte, offset int) string {
	before := bytes.TrimPrefix(content[:offset], []byte(byteOrderMark))
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%d, %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line))
}
