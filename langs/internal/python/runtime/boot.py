"""Imports the package around this file as `_gutcheck`. Guarded files run it by path, so sys.path stays as it is."""

import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader

loader = SourceFileLoader("_gutcheck", os.path.join(os.path.dirname(__file__), "__init__.py"))
spec = spec_from_loader(loader.name, loader)
if spec is None:
    raise ImportError(f"cannot load gutcheck's guards from {loader.path}")
runtime = sys.modules[loader.name] = module_from_spec(spec)
loader.exec_module(runtime)
