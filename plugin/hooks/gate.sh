#!/bin/sh
# Runs the start hook (open) or the stop hook (check). A plugin cannot carry a program for every platform, so
# gutcheck comes from PATH; if it is missing, the person hears so once, at the start.
if command -v gutcheck >/dev/null 2>&1; then
  exec gutcheck gate "$1" --harness=claude
elif [ "$1" = open ] && [ "${GUTCHECK_HOOK:-}" != off ]; then
  echo '{"systemMessage":"gutcheck is not on PATH, so tests are not checked in this session. Install it, or disable the plugin."}'
else
  echo '{}'
fi
