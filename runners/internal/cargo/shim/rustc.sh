#!/bin/sh
# Wraps the compiler for the workspace's own crates, and so leaves the builds of their dependencies as they are.
# No lint may fail a guarded or patched build, and nobody will debug it.
exec "$@" --cap-lints=allow -Cdebuginfo=0 -Cstrip=debuginfo
