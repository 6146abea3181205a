package jvm

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/jvmruntime"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
)

//go:embed shims
var shims embed.FS

// library is Java code of ours that is compiled on the user's machine, against the user's JUnit or Maven.
type library struct {
	// files are sources and resources, by path.
	files map[string][]byte
	// against tells apart the things that it may be compiled against.
	against string
	// compiler returns the java program beside which javac stands, and the class path. It is called only to compile.
	compiler func() (java string, classPath []string, err error)
}

func withRuntime(folder string) map[string][]byte {
	files := jvmruntime.Read(shims, "shims/"+folder)
	maps.Copy(files, jvmruntime.Sources())
	return files
}

// classes returns the folder of the compiled library, which all repositories share.
func (l library) classes(ctx context.Context, launcher *proc.Launcher) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", l.against, l.files)
	folder := filepath.Join(store.CacheDir(), "jvm", fmt.Sprintf("%.10x", hash.Sum(nil)))
	if exists(folder) {
		return folder, nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if err := l.compile(ctx, launcher, draft); err != nil {
		return "", err
	}
	// Another probe may have been quicker.
	if err := os.Rename(draft, folder); err != nil && !exists(folder) {
		return "", err
	}
	return folder, nil
}

func (l library) compile(ctx context.Context, launcher *proc.Launcher, folder string) error {
	java, classPath, err := l.compiler()
	if err != nil {
		return err
	}
	args := []string{
		javac(java), "-J" + quickStart, "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-source", "8", "-target", "8",
		"-d", ".", "-cp", joinPaths(classPath),
	}
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		if err := store.Write(filepath.Join(folder, name), l.files[name]); err != nil {
			return err
		}
		if path.Ext(name) == ".java" {
			args = append(args, name)
		}
	}
	exit, err := launcher.Run(ctx, proc.Command{Args: args, Dir: folder, Purpose: proc.Build})
	if err != nil {
		return fmt.Errorf("%w: gutcheck needs a JDK, not only a Java run-time; point JAVA_HOME at one", err)
	}
	if exit.Code != 0 {
		return fmt.Errorf("compile gutcheck's helper classes with %s:\n%s", args[0], exit.Output)
	}
	return nil
}

// javac finds the compiler of a java program. Java 8 keeps that program in a jre folder inside the JDK.
func javac(java string) string {
	if !filepath.IsAbs(java) {
		return "javac"
	}
	home := filepath.Dir(filepath.Dir(java))
	if filepath.Base(home) == "jre" {
		home = filepath.Dir(home)
	}
	return filepath.Join(home, "bin", "javac")
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
