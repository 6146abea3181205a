package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"strings"

	"gutcheck/internal/buildinfo"
)

//go:embed launcher.py
var pythonLauncher []byte

// wheelPlatforms holds each binary's platform tags. A static binary suits both of Linux's C libraries.
var wheelPlatforms = map[string]string{
	"linux/amd64":   "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

var toPythonVersion = strings.NewReplacer("-alpha.", "a", "-beta.", "b", "-rc.", "rc")

// packWheel installs the binary itself as the gutcheck command. The launcher is for uvx and pipx run, which look
// for a command with the package's name.
func (r *release) packWheel(b binary) error {
	module, version := strings.ReplaceAll(buildinfo.Package, "-", "_"), toPythonVersion.Replace(r.version)
	stem, platforms := module+"-"+version, wheelPlatforms[b.os+"/"+b.arch]
	about := stem + ".dist-info/"
	wheel := []byte("Wheel-Version: 1.0\nGenerator: gutcheck\nRoot-Is-Purelib: false\n")
	for platform := range strings.SplitSeq(platforms, ".") {
		wheel = fmt.Appendf(wheel, "Tag: py3-none-%s\n", platform)
	}
	metadata := fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\nProject-URL: Source, %s\n"+
		"Requires-Python: >=3.8\nDescription-Content-Type: text/markdown\n\n%s", buildinfo.Package, version, summary, buildinfo.Repository, readme)
	files := []file{
		{stem + ".data/scripts/" + b.name, 0o755, b.content},
		{module + ".py", 0o644, pythonLauncher},
		{about + "entry_points.txt", 0o644, fmt.Appendf(nil, "[console_scripts]\n%s = %s:main\n", buildinfo.Package, module)},
		{about + noticesFile, 0o644, r.notices},
		{about + "METADATA", 0o644, metadata},
		{about + "WHEEL", 0o644, wheel},
	}
	var record []byte
	for _, each := range files {
		sum := sha256.Sum256(each.content)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", each.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(each.content))
	}
	packed, err := zipped(append(files, file{about + "RECORD", 0o644, fmt.Appendf(record, "%sRECORD,,\n", about)}))
	if err != nil {
		return err
	}
	return r.write(stem+"-py3-none-"+platforms+".whl", packed)
}

func zipped(files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, each := range files {
		header := &zip.FileHeader{Name: each.name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(each.mode)
		member, err := archive.CreateHeader(header)
		if err == nil {
			_, err = member.Write(each.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
