#!/usr/bin/env sh
# The pre-commit hook. On its first call it puts gutcheck into pre-commit's clone of this repository.
set -eu
clone=$(cd "$(dirname "$0")/.." && pwd)
folder=$clone/dist/bin
if [ ! -x "$folder/gutcheck" ]; then
  ask() { git --git-dir="$clone/.git" "$@"; }
  status=0
  sh "$clone/ci/obtain.sh" download "$folder" "$(ask config remote.origin.url)" "$(ask rev-parse HEAD)" || status=$?
  case $status in
  0) ;;
  3) sh "$clone/ci/obtain.sh" build "$folder" ;;
  *) exit $status ;;
  esac
fi
exec "$folder/gutcheck" pre-commit "$@"
