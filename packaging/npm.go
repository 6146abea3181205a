package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"time"

	"gutcheck/internal/buildinfo"
)

//go:embed launcher.cjs
var nodeLauncher []byte

// inNode holds Node's names for Go's systems and processors.
var inNode = map[string]string{"linux": "linux", "darwin": "darwin", "windows": "win32", "amd64": "x64", "arm64": "arm64"}

// packedAt is the time of every packed file, so that the same content gives the same package.
var packedAt = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// file is one member of a package.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// readme is the page that the registries show.
var readme = fmt.Appendf(nil, "# gutcheck\n\n%s. Try `gutcheck --demo`, and see %s.\n", summary, buildinfo.Repository)

func (b binary) npmName() string {
	return buildinfo.Package + "-" + inNode[b.os] + "-" + inNode[b.arch]
}

// packPlatformForNPM names no libc, since the Linux binaries are static.
func (r *release) packPlatformForNPM(b binary) error {
	fields := map[string]any{"os": []string{inNode[b.os]}, "cpu": []string{inNode[b.arch]}, "preferUnplugged": true}
	return r.packForNPM(b.npmName(), fields, file{b.name, 0o755, b.content}, file{noticesFile, 0o644, r.notices})
}

// packLauncherForNPM makes the package that users name. The package manager picks the platform's, so no script runs.
func (r *release) packLauncherForNPM(binaries []binary) error {
	platforms := map[string]string{}
	for _, each := range binaries {
		platforms[each.npmName()] = r.version
	}
	const launcher = "launcher.cjs"
	fields := map[string]any{"bin": map[string]string{"gutcheck": launcher}, "main": launcher, "optionalDependencies": platforms}
	return r.packForNPM(buildinfo.Package, fields, file{launcher, 0o755, nodeLauncher})
}

func (r *release) packForNPM(name string, fields map[string]any, files ...file) error {
	maps.Copy(fields, map[string]any{
		"name": name, "version": r.version, "description": summary,
		"repository": map[string]string{"type": "git", "url": "git+" + buildinfo.Repository + ".git"},
	})
	manifest, err := json.MarshalIndent(fields, "", "  ")
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, each := range append(files, file{"package.json", 0o644, manifest}, file{"README.md", 0o644, readme}) {
		header := tar.Header{Name: "package/" + each.name, Mode: int64(each.mode), Size: int64(len(each.content)), ModTime: packedAt}
		err = errors.Join(err, archive.WriteHeader(&header))
		_, writeErr := archive.Write(each.content)
		err = errors.Join(err, writeErr)
	}
	if err := errors.Join(err, archive.Close(), compressor.Close()); err != nil {
		return err
	}
	return r.write(name+"-"+r.version+".tgz", packed.Bytes())
}
