# Run this through `go run ./packaging`, which sets the variables and adds the npm packages and the wheels.
version: 2
project_name: gutcheck

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/gutcheck
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2 -g0
      - >-
        CC={{ .Env.ZIG }} cc -target {{ index (map "amd64" "x86_64" "arm64" "aarch64") .Arch }}-{{
        index (map "linux" "linux-musl" "darwin" "macos.12.0" "windows" "windows-gnu") .Os }}
    ldflags:
      - -s -w -X gutcheck/internal/buildinfo.stamped={{ .Version }}
      # zig has no macOS frameworks, so packaging/macos lists the symbols that Go's own packages take from them.
      - >-
        {{ if eq .Os "linux" }}-linkmode=external -extldflags '-static -s'{{ end }}
        {{ if eq .Os "darwin" }}-extldflags '-L packaging/macos -F packaging/macos'{{ end }}
    hooks:
      post:
        # The one binary that runs here writes the completions.
        - >-
          sh -ec '[ {{ .Os }}/{{ .Arch }} = {{ .Runtime.Goos }}/{{ .Runtime.Goarch }} ] || exit 0;
          for shell in bash zsh fish; do "$0" completion $shell >"$STAGE/gutcheck.$shell"; done' "{{ .Path }}"

archives:
  - name_template: gutcheck_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - LICENSE*
      - docs
      - { src: "{{ .Env.STAGE }}/THIRD_PARTY_NOTICES.txt", dst: THIRD_PARTY_NOTICES.txt }
      - { src: "{{ .Env.STAGE }}/gutcheck.bash", dst: completions/gutcheck.bash }
      - { src: "{{ .Env.STAGE }}/gutcheck.zsh", dst: completions/_gutcheck }
      - { src: "{{ .Env.STAGE }}/gutcheck.fish", dst: completions/gutcheck.fish }

nfpms:
  - file_name_template: gutcheck_{{ .Version }}_{{ .Arch }}
    formats: [deb]
    description: "{{ .Env.SUMMARY }}"
    homepage: "{{ .Env.REPOSITORY }}"
    maintainer: '{{ envOrDefault "DEB_MAINTAINER" "gutcheck" }}'
    section: devel
    dependencies: ["git (>= 1:2.31)"]
    contents:
      - { src: README.md, dst: /usr/share/doc/gutcheck/README.md }
      - { src: docs, dst: /usr/share/doc/gutcheck/docs, type: tree }
      - { src: "{{ .Env.STAGE }}/THIRD_PARTY_NOTICES.txt", dst: /usr/share/doc/gutcheck/THIRD_PARTY_NOTICES.txt }
      - { src: "{{ .Env.STAGE }}/gutcheck.bash", dst: /usr/share/bash-completion/completions/gutcheck }
      - { src: "{{ .Env.STAGE }}/gutcheck.zsh", dst: /usr/share/zsh/vendor-completions/_gutcheck }
      - { src: "{{ .Env.STAGE }}/gutcheck.fish", dst: /usr/share/fish/vendor_completions.d/gutcheck.fish }

# A formula, since macOS would quarantine a cask's unsigned binary.
brews:
  - repository: { owner: unused, name: unused }
    skip_upload: true
    description: "{{ .Env.SUMMARY }}"
    homepage: "{{ .Env.REPOSITORY }}"
    url_template: "{{ .Env.REPOSITORY }}/releases/download/v{{ .Version }}/{{ .ArtifactName }}"
    install: |
      bin.install "gutcheck"
      bash_completion.install "completions/gutcheck.bash" => "gutcheck"
      zsh_completion.install "completions/_gutcheck"
      fish_completion.install "completions/gutcheck.fish"
      doc.install "THIRD_PARTY_NOTICES.txt"
    test: assert_match version.to_s, shell_output("#{bin}/gutcheck --version")

checksum:
  disable: true # it would leave out the npm packages and the wheels
