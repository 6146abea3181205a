"""Starts the gutcheck binary that the wheel installed beside this command."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> None:
    """Give this process over to gutcheck."""
    folder = Path(sys.argv[0]).resolve().parent
    if os.name == "nt":  # it has no exec, and the console gives Ctrl-C to both processes
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call([folder / "gutcheck.exe", *sys.argv[1:]]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    os.execv(folder / "gutcheck", ["gutcheck", *sys.argv[1:]])
