package jvm

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"gutcheck/internal/source"
)

// sources finds the file that each compiled class came from.
type sources struct {
	tree *source.Tree
	root string
	// byName maps the last element of each path to the paths that have it.
	byName map[string][]string
}

func newSources(tree *source.Tree, root string) sources {
	byName := map[string][]string{}
	for _, file := range tree.Paths {
		if extension := path.Ext(file); extension == ".java" || extension == ".kt" || extension == ".groovy" {
			byName[path.Base(file)] = append(byName[path.Base(file)], file)
		}
	}
	return sources{tree, root, byName}
}

var localClass = regexp.MustCompile(`\$(\d|\$|WhenMappings|Companion|DefaultImpls)`)

// ofSuite maps the named test classes of a suite to their files. Classes left over from a deleted file are dropped.
func (s sources) ofSuite(described *suite) map[string]string {
	files := map[string]string{}
	module, _ := filepath.Rel(s.root, described.Module)
	for _, folder := range described.ClassDirs {
		// A folder that was never made holds no classes.
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
			if class, ok := strings.CutSuffix(name, ".class"); ok && err == nil && !localClass.MatchString(class) {
				content, _ := os.ReadFile(filepath.Join(folder, name))
				if file := s.find(filepath.ToSlash(module), path.Dir(class), sourceFileName(content)); file != "" {
					files[strings.ReplaceAll(class, "/", ".")] = file
				}
			}
			return err
		})
	}
	return files
}

var (
	packageLine = regexp.MustCompile(`(?m)^(?:\x{FEFF})?\s*package\s+([\w.` + "`" + `\pL]+)`)
	unitTestSet = regexp.MustCompile(`^src/(test|testDebug|commonTest|jvmTest|androidUnitTest|androidHostTest)/`)
)

// find chooses among the files of one name and package: the module's unit tests first, then anything in the module.
func (s sources) find(module, packageDir, name string) string {
	best, bestRank := "", -1
	for _, file := range s.byName[name] {
		declared := "."
		if match := packageLine.FindSubmatch(s.tree.Read(file)); match != nil {
			declared = strings.NewReplacer(".", "/", "`", "").Replace(string(match[1]))
		}
		inside, rank := strings.TrimPrefix(file, module+"/"), 0
		for _, closer := range []bool{source.Within(file, module), strings.HasPrefix(inside, "src/"), unitTestSet.MatchString(inside)} {
			if !closer {
				break
			}
			rank++
		}
		if declared == packageDir && rank > bestRank {
			best, bestRank = file, rank
		}
	}
	return best
}

// constantSizes gives the size of each kind of entry in a class file's constant pool, text aside.
var constantSizes = map[byte]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

// classReader reads a class file. Past the end it gives zeros, so that a damaged file needs no checks.
type classReader struct{ rest []byte }

func (r *classReader) take(size int) []byte {
	size = min(size, len(r.rest))
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *classReader) number(size int) int {
	var padded [4]byte
	copy(padded[4-size:], r.take(size))
	return int(binary.BigEndian.Uint32(padded[:]))
}

// attributes calls visit with the index of the name and the content of each attribute in a table.
func (r *classReader) attributes(visit func(name int, content []byte)) {
	for range r.number(2) {
		visit(r.number(2), r.take(r.number(4)))
	}
}

// sourceFileName returns a class file's SourceFile attribute. Without one, it guesses from the name of the class.
func sourceFileName(content []byte) string {
	r := &classReader{content}
	r.take(8)
	texts, classes := map[int]string{}, map[int]int{}
	for index, count := 1, r.number(2); index < count; index++ {
		switch tag := byte(r.number(1)); tag {
		case 1:
			texts[index] = string(r.take(r.number(2)))
		case 7:
			classes[index] = r.number(2)
		default:
			// A long or a double takes two places.
			index += len(r.take(constantSizes[tag])) / 8
		}
	}
	r.take(2)
	outermost, _, _ := strings.Cut(path.Base(texts[classes[r.number(2)]]), "$")
	r.take(2)
	r.take(2 * r.number(2))
	for range 2 { // fields, then methods
		for range r.number(2) {
			r.take(6)
			r.attributes(func(int, []byte) {})
		}
	}
	name := outermost + ".java"
	r.attributes(func(attribute int, content []byte) {
		if texts[attribute] == "SourceFile" {
			name = texts[(&classReader{content}).number(2)]
		}
	})
	return name
}
