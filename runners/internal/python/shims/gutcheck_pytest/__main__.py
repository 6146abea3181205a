"""Starts the server."""

from gutcheck_shim import bytecode

bytecode.install()

from .server import main  # noqa: E402 - what it imports is to be cached

main()
