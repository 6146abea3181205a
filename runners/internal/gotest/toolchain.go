package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

const (
	oldestMinor    = 21
	defaultTimeout = 10 * time.Minute // as for "go test"
)

// toolchain is the go command as one module sees it.
type toolchain struct {
	gobuild.Settings
	// buildEnv and testEnv are added to the environment of the go command and of test binaries.
	buildEnv, testEnv []string
}

func openToolchain(ctx context.Context, workspace trial.Workspace, module gobuild.Module) (toolchain, error) {
	buildEnv := workspaceEnv(workspace, module)
	var output bytes.Buffer
	exit, err := workspace.Launcher.Run(ctx, proc.Command{
		Args: []string{"go", "env", "-json", "GOFLAGS", "GOOS", "GOARCH", "CGO_ENABLED", "GOVERSION", "GOROOT"},
		Dir:  filepath.Join(workspace.Root, module.Dir),
		// With no proxy, a toolchain that go.mod asks for is not downloaded.
		Env:    append([]string{"GOPROXY=off"}, buildEnv...),
		Stdout: &output,
	})
	if err != nil {
		return toolchain{}, err
	}
	var env map[string]string
	if exit.Code != 0 || json.Unmarshal(output.Bytes(), &env) != nil {
		return toolchain{}, fmt.Errorf("go does not start in %s; make `go test` work there first:\n%s", module.Dir, exit.Output)
	}
	if minor := gobuild.Minor(env["GOVERSION"]); minor > 0 && minor < oldestMinor {
		return toolchain{}, fmt.Errorf("%s is too old: install Go 1.%d or later", env["GOVERSION"], oldestMinor)
	}
	tool := toolchain{Settings: gobuild.NewSettings(func(name string) string { return env[name] }), buildEnv: buildEnv}
	tool.testEnv = slices.Concat(buildEnv, []string{
		"PATH=" + filepath.Join(env["GOROOT"], "bin") + string(os.PathListSeparator) + workspace.Launcher.Getenv("PATH"),
		// The snapshot libraries that read these would accept any result.
		"UPDATE_SNAPS", "UPDATE_SNAPSHOTS", "UPDATE_GOLDEN", "GOLDIE_UPDATE",
	})
	for _, filter := range []string{"run", "skip"} {
		variable := "GUTCHECK_GO_" + strings.ToUpper(filter)
		if pattern := tool.Flag(filter); pattern != "" {
			variable += "=" + pattern
		}
		tool.testEnv = append(tool.testEnv, variable)
	}
	return tool, nil
}

// workspaceEnv keeps the go command from a go.work that leads back to the user's tree, or that leaves the module out.
func workspaceEnv(workspace trial.Workspace, module gobuild.Module) []string {
	tree := workspace.Tree
	if chosen := workspace.Launcher.Getenv("GOWORK"); filepath.IsAbs(chosen) {
		if name, err := filepath.Rel(tree.Root, chosen); err == nil && filepath.IsLocal(name) {
			return []string{"GOWORK=" + filepath.Join(workspace.Root, name)}
		}
		return []string{"GOWORK=off"}
	}
	name, work := nearestWork(tree, module.Dir)
	if work != nil && !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(path.Dir(name), use.Path) == module.Dir }) {
		return []string{"GOWORK=off"}
	}
	return nil
}

func nearestWork(tree *source.Tree, dir string) (string, *modfile.WorkFile) {
	for ; ; dir = path.Dir(dir) {
		name := path.Join(dir, "go.work")
		if content := tree.Read(name); content != nil {
			work, _ := modfile.ParseWork(name, content, nil) // the go command explains a broken one
			return name, work
		}
		if dir == "." {
			return "", nil
		}
	}
}

// testFlags are those that "go test" would give the binary, less any that would change how often tests run.
func (t toolchain) testFlags() []string {
	flags := []string{"-test.paniconexit0"}
	for _, name := range []string{"short", "parallel", "fullpath"} {
		if value := t.Flag(name); value != "" {
			flags = append(flags, "-test."+name+"="+value)
		}
	}
	return flags
}

func (t toolchain) timeout() time.Duration {
	if limit, err := time.ParseDuration(t.Flag("timeout")); err == nil && limit > 0 {
		return limit
	}
	return defaultTimeout
}
