#!/bin/sh
# Makes rustdoc keep the programs that it builds from doctests. Only rustdoc sees that the option is unstable.
RUSTC_BOOTSTRAP=1 exec "$GUTCHECK_RUSTDOC" "$@" -Zunstable-options --no-run -Cstrip=debuginfo --persist-doctests "$GUTCHECK_DOCTESTS"
