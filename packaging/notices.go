package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD_PARTY_NOTICES.txt"

var (
	licenceFile = regexp.MustCompile(`^(LICEN[CS]E|License|COPYING|COPYRIGHT|NOTICE)`)
	zigLibrary  = regexp.MustCompile(`lib_dir"?\s*[=:]\s*"([^"]+)"`)
)

// collectNotices returns the licences of all that is linked in, which ask that their text go with the binary.
func collectNotices(ctx context.Context, zig string) ([]byte, error) {
	folders, err := linkedFolders(ctx, zig)
	if err != nil {
		return nil, err
	}
	var notices bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folders[name])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(folders[name], entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "== %s\n\n%s\n", name, licence)
		}
	}
	return notices.Bytes(), nil
}

// linkedFolders returns the source of Go, of each system's modules and of zig's C libraries, by name.
func linkedFolders(ctx context.Context, zig string) (map[string]string, error) {
	const format = `{{if .Goroot}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	folders := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.CommandContext(ctx, "go", "list", "-deps", "-f", format, "./cmd/gutcheck")
		list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=1", "GOOS="+system), os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		for line := range strings.Lines(string(output)) {
			name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
			folders[name] = folder
		}
	}
	if zig == "" {
		return folders, nil
	}
	about, _ := exec.CommandContext(ctx, zig, "env").CombinedOutput() // the error below shows why it failed
	library := zigLibrary.FindSubmatch(about)
	if library == nil {
		return nil, fmt.Errorf("%s env names no lib_dir:\n%s", zig, about)
	}
	for _, libc := range []string{"musl", "mingw"} {
		folders[libc] = filepath.Join(string(library[1]), "libc", libc)
	}
	return folders, nil
}
