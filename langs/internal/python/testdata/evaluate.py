"""Reads [run folder, expression] pairs, evaluates each in the module `subject`, and prints the results."""
import json
import sys

import subject

results = []
for folder, expression in json.load(sys.stdin):
    if "_gutcheck" in sys.modules:
        sys.modules["_gutcheck"].attach(folder, expression)
    try:
        results.append(repr(eval(expression, vars(subject))))
    except Exception as error:
        results.append(repr(error))
json.dump(results, sys.stdout)
