#!/usr/bin/env sh
# Puts gutcheck into a folder, for the action and the pre-commit hook.
#   obtain.sh download FOLDER REPOSITORY REF   takes the release of that commit; exits 3 if there is none for this machine
#   obtain.sh build FOLDER                     builds this checkout
set -eu

none() {
  echo "gutcheck: $1, so it is built from source" >&2
  exit 3
}

# Prints the version whose tag is on the same commit as the ref, which may be a commit, a branch or a tag such as v1.
version_at() {
  GIT_TERMINAL_PROMPT=0 git ls-remote --heads --tags -- "$1" 2>/dev/null | awk -v ref="$2" '
    { sub(/\^[{][}]$/, "", $2); commits[$2] = $1 }
    END {
      wanted = ("refs/tags/" ref) in commits ? commits["refs/tags/" ref] : ("refs/heads/" ref) in commits ? commits["refs/heads/" ref] : ref
      for (name in commits)
        if (commits[name] == wanted && name ~ /^refs\/tags\/v[0-9]+\.[0-9]+\.[0-9]+(-[a-z0-9.]+)?$/ && (best == "" || length(name) < length(best)))
          best = name
      print substr(best, length("refs/tags/v") + 1)
    }'
}

download() {
  [ -n "$2" ] && version=$(version_at "$1" "$2") && [ -n "$version" ] || none "this commit has no release"
  case $(uname -s) in
  Linux) system=linux format=tar.gz ;;
  Darwin) system=darwin format=tar.gz ;;
  MINGW* | MSYS*) system=windows format=zip ;;
  *) none "there is no binary for $(uname -s)" ;;
  esac
  name=gutcheck_${version}_${system}_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  site=$(printf %s "$1" | sed 's#^/#file:///#; s#^ssh://git@#https://#; s#^git@\([^:]*\):#https://\1/#; s#/*$##; s#\.git$##; s# #%20#g')
  for file in "$name.$format" checksums.txt; do
    curl --fail --silent --location --retry 3 --output "$file" "$site/releases/download/v$version/$file" || none "$file could not be downloaded"
  done
  actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$name.$format")
  if ! grep -qxF "${actual%% *}  $name.$format" checksums.txt; then
    echo "gutcheck: $name.$format does not match its checksum, and was not run: try again, or tell its publisher" >&2
    exit 2
  fi
  if [ $format = zip ]; then unzip -q "$name.zip"; else tar -xzf "$name.tar.gz"; fi
  mv "$name"/gutcheck* "$folder/"
}

# Go 1.21 and later fetch the toolchain that gutcheck needs.
build() {
  if ! command -v go >/dev/null; then
    echo "gutcheck: that needs Go and a C compiler: install them, or name the tag of a release" >&2
    exit 2
  fi
  CGO_ENABLED=1 GOOS='' GOARCH='' GOFLAGS=-buildvcs=false GOTOOLCHAIN=auto GOWORK=off go -C "$checkout" build -o "$PWD/" ./cmd/gutcheck
  mv gutcheck* "$folder/"
}

checkout=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$2"
folder=$(cd "$2" && pwd)
# The binary arrives in one step, so that an interrupted call leaves none.
stage=$(mktemp -d "$folder/.stage.XXXXXX")
trap 'cd "$folder"; rm -rf "$stage"' EXIT
cd "$stage"
case $1 in
download) download "$3" "$4" ;;
build) build ;;
*) exit 2 ;;
esac
