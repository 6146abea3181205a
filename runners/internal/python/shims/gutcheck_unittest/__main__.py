"""Starts the server. The first argument names the runner, and the rest are those of the project's test command."""

import sys

from gutcheck_shim import bytecode

bytecode.install()

if sys.argv[1] == "django":
    from .django_server import main
else:
    from .server import main

main(sys.argv[2:])
