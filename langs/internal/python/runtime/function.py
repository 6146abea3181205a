"""What the source of a guarded function says about its result."""

from __future__ import annotations

import ast
import builtins
from functools import cached_property
from typing import Any, Iterator, Union

Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def own_nodes(function: Definition) -> Iterator[ast.AST]:
    """Walk a function's body in source order, without entering the functions and classes in it."""
    pending: list[ast.AST] = [function.body] if isinstance(function, ast.Lambda) else [*reversed(function.body)]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.ClassDef)):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))


class Function:
    """One guarded function."""

    def __init__(
        self, node: Definition, namespace: dict[str, Any], name: str, result: str, receivers: int, names_a_path: bool
    ) -> None:
        self.namespace = namespace
        self.name = name
        self.result = result
        self.receivers = receivers
        self.names_a_path = names_a_path
        self.annotation: ast.expr | None = getattr(node, "returns", None)
        self.nodes = list(own_nodes(node))
        self.yields = any(isinstance(each, (ast.Yield, ast.YieldFrom)) for each in self.nodes)
        arguments = node.args
        # Each parameter with what stands before its value in a call.
        self.parameters = [(each.arg, "") for each in (*arguments.posonlyargs, *arguments.args)]
        self.parameters += [(arguments.vararg.arg, "*")] if arguments.vararg else []
        self.parameters += [(each.arg, each.arg + "=") for each in arguments.kwonlyargs]
        self.parameters += [(arguments.kwarg.arg, "**")] if arguments.kwarg else []

    @cached_property
    def spelled_keys(self) -> set[str]:
        """The texts and keywords in its body. A dict with only such keys is a record rather than a map."""
        texts = {each.value for each in self.nodes if isinstance(each, ast.Constant) and isinstance(each.value, str)}
        return texts | {each.arg for each in self.nodes if isinstance(each, ast.keyword) and each.arg}

    @cached_property
    def tuple_varies(self) -> bool:
        """Whether a tuple that it returns is a sequence of any length rather than a record."""
        if self.annotation is not None:
            return "Ellipsis" in ast.dump(self.annotation)
        return any(isinstance(each, ast.Name) and each.id == "tuple" for each in self.nodes)

    def evaluate(self, expression: ast.expr) -> Any:
        """Look up a plain or dotted name in the function's module; None if it is not there."""
        if isinstance(expression, ast.Attribute):
            return getattr(self.evaluate(expression.value), expression.attr, None)
        if isinstance(expression, ast.Name):
            return self.namespace.get(expression.id, getattr(builtins, expression.id, None))
        return None

    def raised(self) -> Iterator[ast.expr]:
        """List what names the class in each of its raise statements."""
        for node in self.nodes:
            if isinstance(node, ast.Raise) and node.exc is not None:
                yield node.exc.func if isinstance(node.exc, ast.Call) else node.exc
