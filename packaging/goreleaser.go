package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"go.yaml.in/yaml/v3"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/store"
)

// runGoReleaser copies what GoReleaser makes into the release, and returns the binaries.
func (r *release) runGoReleaser(ctx context.Context) ([]binary, error) {
	if _, err := exec.LookPath("goreleaser"); err != nil {
		return nil, errors.New("goreleaser is not on PATH: install GoReleaser 2.11, which conda-forge has")
	}
	zig, err := r.findZig()
	if err != nil {
		return nil, err
	}
	dist, err := os.MkdirTemp("", "gutcheck-release-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dist) }()
	settings, err := r.settings(dist)
	if err != nil {
		return nil, err
	}
	if r.notices, err = collectNotices(ctx, zig); err != nil {
		return nil, err
	}
	stage := filepath.Join("dist", "."+filepath.Base(dist)) // GoReleaser packs no file from outside the checkout
	defer func() { _ = os.RemoveAll(stage) }()
	if err := store.WriteShared(filepath.Join(stage, noticesFile), r.notices); err != nil {
		return nil, err
	}
	// A snapshot needs no tag, remote or token. Go spreads each build over the cores by itself.
	cmd := exec.CommandContext(ctx, "goreleaser", "release", "--snapshot", "--config=-", "--parallelism=1", "--timeout=3h")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(settings), os.Stderr, os.Stderr
	cmd.Env = append(os.Environ(), "VERSION="+r.version, "STAGE="+stage, "ZIG="+zig, "SUMMARY="+summary, "REPOSITORY="+buildinfo.Repository)
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("goreleaser: %w", err)
	}
	return r.collect(dist)
}

// findZig returns "" if the release needs none. PyPI's ziglang names the program python-zig.
func (r *release) findZig() (string, error) {
	if r.here {
		return "", nil
	}
	for _, name := range []string{"zig", "python-zig"} {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", errors.New("zig is not on PATH: run pip install ziglang==0.15.2, or pass --here to build for this machine alone")
}

// settings returns .goreleaser.yaml, with the changes for which it has no templates.
func (r *release) settings(dist string) ([]byte, error) {
	content, err := os.ReadFile(".goreleaser.yaml")
	if err != nil {
		return nil, fmt.Errorf("%w: run this in the repository's root", err)
	}
	var settings struct {
		Dist   string
		Builds []map[string]any
		Rest   map[string]any `yaml:",inline"`
	}
	if err := yaml.Unmarshal(content, &settings); err != nil {
		return nil, fmt.Errorf(".goreleaser.yaml: %w", err)
	}
	settings.Dist = dist
	if build := settings.Builds[0]; r.here { // with no flags, it shares the cache of go build and go test
		build["goos"], build["goarch"], build["ldflags"] = []string{runtime.GOOS}, []string{runtime.GOARCH}, build["ldflags"].([]any)[:1]
		delete(build, "env")
		delete(build, "flags")
	}
	return yaml.Marshal(settings)
}

func (r *release) collect(dist string) (binaries []binary, err error) {
	list, err := os.ReadFile(filepath.Join(dist, "artifacts.json"))
	if err != nil {
		return nil, err
	}
	var artifacts []struct{ Type, Path, Goos, Goarch string }
	if err := json.Unmarshal(list, &artifacts); err != nil {
		return nil, err
	}
	for _, artifact := range artifacts {
		content, err := os.ReadFile(artifact.Path)
		name := filepath.Base(artifact.Path)
		if err == nil && slices.Contains([]string{"Archive", "Linux Package", "Homebrew Formula"}, artifact.Type) {
			err = r.write(name, content)
		}
		if err != nil {
			return nil, err
		}
		if artifact.Type == "Binary" {
			binaries = append(binaries, binary{artifact.Goos, artifact.Goarch, name, content})
		}
	}
	return binaries, nil
}
