"""Serves jobs as `python -m unittest` would run them."""

from __future__ import annotations

import argparse
import os
import sys
import unittest
from typing import NoReturn

from gutcheck_shim.server import Server, leave

from .loading import Collection, import_file
from .workers import Cases


def _loader(arguments: list[str]) -> unittest.TestLoader:
    """Honour the options that say where imports start and which tests to run."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-s", "--start-directory")
    parser.add_argument("-t", "--top-level-directory")
    parser.add_argument("-p", "--pattern")
    parser.add_argument("-k", action="append", default=[])
    options, rest = parser.parse_known_args(arguments)
    command, start, _, top, *_ = [word for word in rest if not word.startswith("-")] + [""] * 4
    top = options.top_level_directory or top or options.start_directory or start
    if command == "discover" and os.path.isdir(top):
        sys.path.insert(0, os.path.abspath(top))
    loader = unittest.TestLoader()
    loader.testNamePatterns = [pattern if "*" in pattern else f"*{pattern}*" for pattern in options.k] or None
    return loader


def main(arguments: list[str]) -> NoReturn:
    """Serve jobs or, for a coverage tool, run the files of GUTCHECK_WHOLE."""
    load, sys.argv = _loader(arguments).loadTestsFromModule, ["python -m unittest"]
    runner = unittest.TextTestRunner(verbosity=0, warnings=None if sys.warnoptions else "default")
    if "GUTCHECK_WHOLE" in os.environ:
        with open(os.environ.pop("GUTCHECK_WHOLE"), encoding="utf-8") as files:
            suite = unittest.TestSuite(load(import_file(file)) for file in files.read().splitlines())
        sys.exit(not runner.run(suite).wasSuccessful())
    server = Server()
    job = server.serve(early=True)
    Cases(job, server, runner.run).run(Collection(job["files"], load).report(job, server.channel))
    leave(0)
