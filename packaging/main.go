// Command packaging builds a release: GoReleaser makes the binaries, archives, .debs and formula, and this adds
// the npm packages and the wheels, which its free edition does not make. It publishes nothing.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gutcheck/internal/store"
)

const summary = "Catches tests that pass whatever the code does"

// versionForm is what npm, PyPI and Debian can all express.
var versionForm = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-(alpha|beta|rc)\.(0|[1-9]\d*))?$`)

// release is one run of this command.
type release struct {
	version string
	// here builds only for this machine, with its own C compiler.
	here bool
	// out is the folder that gets the release's files.
	out     string
	notices []byte
	// sums holds the checksum of each file in out, by its name.
	sums map[string][sha256.Size]byte
}

// binary is gutcheck for one platform.
type binary struct {
	os, arch, name string
	content        []byte
}

func main() {
	r := &release{sums: map[string][sha256.Size]byte{}}
	pflag.BoolVar(&r.here, "here", false, "build only for this machine, with its own C compiler")
	pflag.StringVar(&r.out, "out", "", "write to `FOLDER` (default dist/VERSION)")
	pflag.Parse()
	if err := r.build(context.Background(), strings.Join(pflag.Args(), " ")); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(2)
	}
}

func (r *release) build(ctx context.Context, version string) error {
	if r.version = strings.TrimPrefix(version, "v"); !versionForm.MatchString(r.version) {
		return fmt.Errorf("%q is not a version: give one such as 1.2.0 or 1.2.0-rc.1", version)
	}
	if r.out == "" {
		r.out = filepath.Join("dist", r.version)
	}
	binaries, err := r.runGoReleaser(ctx)
	if err != nil {
		return err
	}
	for _, each := range binaries {
		fmt.Printf("%s/%s: %.1f MB\n", each.os, each.arch, float64(len(each.content))/1e6)
		err = errors.Join(err, r.packPlatformForNPM(each), r.packWheel(each))
	}
	if err = errors.Join(err, r.packLauncherForNPM(binaries), r.writeChecksums()); err == nil {
		fmt.Println("The release is in", r.out)
	}
	return err
}

func (r *release) write(name string, content []byte) error {
	r.sums[name] = sha256.Sum256(content)
	return store.WriteShared(filepath.Join(r.out, name), content)
}

func (r *release) writeChecksums() error {
	var lines bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(r.sums)) {
		fmt.Fprintf(&lines, "%x  %s\n", r.sums[name], name)
	}
	return r.write("checksums.txt", lines.Bytes())
}
