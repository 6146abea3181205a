package jvm

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gutcheck/internal/source"
)

var (
	// topLevel matches what a Kotlin file offers under other names than its own.
	topLevel = regexp.MustCompile(`(?m)^(?:[@\w]+ +)*?(?:class|interface|object|typealias|fun|val|var) +(?:interface +)?` +
		`(?:<[^\n(]*?> *)?(?:[\w.<>?*, ]+\.)?(\w+)`)
	renamedImport = regexp.MustCompile(`(?m)^import +[\w.]*?(\w+) +as +(\w+)`)

	// openWords are signs that a file runs classes that it does not name.
	openWords = []string{
		"ProcessBuilder", "ServiceLoader", "forName", "loadClass", "Autowired", "Inject", "SpringBootTest", "WebMvcTest",
		"DataJpaTest", "ContextConfiguration", "SpringJUnitConfig", "QuarkusTest", "MicronautTest", "Cucumber",
		"SelectPackages", "SelectClasspathResource", "KoinTest",
	}
)

// Links finds the files that declare a name which this file mentions. Imports would not do: a class of the same
// package needs none.
func (Language) Links(tree *source.Tree, name string) source.Links {
	content, declared := tree.Read(name), declarations(tree)
	var links source.Links
	for word := range words(content) {
		links.Files = append(links.Files, declared[word]...)
		links.Open = links.Open || slices.Contains(openWords, word)
	}
	slices.Sort(links.Files)
	links.Files = slices.DeleteFunc(slices.Compact(links.Files), func(file string) bool { return file == name })
	for _, match := range renamedImport.FindAllSubmatch(content, -1) {
		links.Aliases = append(links.Aliases, source.Alias{Name: string(match[2]), Of: string(match[1])})
	}
	return links
}

type declarationsKey struct{}

// declarations maps each top-level name to the files that declare it.
func declarations(tree *source.Tree) map[string][]string {
	return source.Cached(tree, declarationsKey{}, func() map[string][]string {
		files := map[string][]string{}
		for _, file := range tree.Paths {
			extension := path.Ext(file)
			if extension != ".java" && extension != ".kt" {
				continue
			}
			names := []string{strings.TrimSuffix(path.Base(file), extension)}
			if extension == ".kt" {
				names[0] += "Kt"
				for _, match := range topLevel.FindAllSubmatch(tree.Read(file), -1) {
					names = append(names, string(match[1]))
				}
			}
			for _, name := range names {
				files[name] = append(files[name], file)
			}
		}
		return files
	})
}

// words returns the set of what may be identifiers in a text.
func words(content []byte) map[string]bool {
	found := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(content, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		found[string(word)] = true
	}
	return found
}
