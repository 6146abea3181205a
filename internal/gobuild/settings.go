package gobuild

import (
	"bytes"
	"cmp"
	"fmt"
	"go/build"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Settings are the parts of the go command's environment that decide what it builds.
type Settings struct {
	flags   map[string]string
	context build.Context
}

var (
	goFlag       = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
	minorVersion = regexp.MustCompile(`go1\.(\d+)`)
)

// NewSettings reads the variables that "go env" prints. Any of them may be missing.
func NewSettings(getenv func(string) string) Settings {
	s := Settings{flags: map[string]string{}, context: build.Default}
	for _, match := range goFlag.FindAllStringSubmatch(getenv("GOFLAGS"), -1) {
		name, value, valued := strings.Cut(strings.TrimLeft(match[1]+match[2]+match[3], "-"), "=")
		if !valued {
			value = "true"
		}
		s.flags[strings.TrimPrefix(name, "test.")] = value
	}
	s.context.GOOS = cmp.Or(getenv("GOOS"), s.context.GOOS)
	s.context.GOARCH = cmp.Or(getenv("GOARCH"), s.context.GOARCH)
	if enabled := getenv("CGO_ENABLED"); enabled != "" {
		s.context.CgoEnabled = enabled == "1"
	}
	s.context.BuildTags = strings.FieldsFunc(s.flags["tags"], func(r rune) bool { return r == ',' || r == ' ' })
	for _, sanitizer := range []string{"race", "msan", "asan"} {
		if s.flags[sanitizer] == "true" {
			s.context.BuildTags = append(s.context.BuildTags, sanitizer)
		}
	}
	if minor := Minor(getenv("GOVERSION")); minor > 0 {
		s.context.ReleaseTags = nil
		for release := range minor {
			s.context.ReleaseTags = append(s.context.ReleaseTags, fmt.Sprint("go1.", release+1))
		}
	}
	return s
}

// Minor returns the 24 of "go1.24.3", or 0.
func Minor(version string) int {
	match := minorVersion.FindStringSubmatch(version)
	if match == nil {
		return 0
	}
	minor, _ := strconv.Atoi(match[1])
	return minor
}

// WithSaved falls back on the values saved by "go env -w", as the go command does.
func WithSaved(getenv func(string) string) func(string) string {
	file := getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	content, _ := os.ReadFile(file) // most people have none
	saved := map[string]string{}
	for line := range strings.Lines(string(content)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		saved[name] = value
	}
	return func(name string) string { return cmp.Or(getenv(name), saved[name]) }
}

// Flag returns the value that GOFLAGS gives a flag, or "".
func (s Settings) Flag(name string) string { return s.flags[name] }

// Builds reports whether a file's name and build constraints let it into its package.
func (s Settings) Builds(name string, content []byte) bool {
	context := s.context
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	match, err := context.MatchFile(".", path.Base(name))
	// The compiler is the one to complain of a file that cannot be read.
	return err != nil || match && (context.CgoEnabled || !bytes.Contains(content, []byte("\nimport \"C\"")))
}
