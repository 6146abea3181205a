"""Adds guards, switches and marks to a module's syntax tree.

A guarded function becomes the following, where GUARD is a name in builtins. It gains no frame and no local
variable, so stack levels, locals() and its signature are as they were.

    def total(items):
        "The docstring."
        if GUARD.on:
            return GUARD.wrong(items)
        with GUARD.enter(items):
            ...
            return GUARD.result(value)

With an old body, the with statement stands under `if not GUARD.runs_old():`, and that body under `else:`.
"""

from __future__ import annotations

import ast
import builtins
from typing import Any, Optional, Tuple, TypeVar

from .function import DEFINITIONS, Definition, Function, own_nodes
from .guard import Guard
from .old import OldPlan, read_old
from .switches import InfectionCheck, Switch

# Lines count from 1 and columns, in characters, from 0.
# Id, line, column, name, kind of result, 1 if the first parameter is self or cls, whether the name is a path's,
# and the old body.
FunctionPlan = Tuple[int, int, int, str, str, int, bool, Optional[OldPlan]]
# Id, line, column, end line, end column, replacement, and the id of its infection check or 0.
SwitchPlan = Tuple[int, int, int, int, int, str, int]
# Id, line, column, and whether that is the place of a lambda rather than a statement.
MarkPlan = Tuple[int, int, int, bool]

Node = TypeVar("Node", bound=ast.AST)
Bounds = Tuple[int, int, int, int]

_NEW = (ast.Call, ast.GeneratorExp, ast.Constant)


def inject(
    tree: ast.Module,
    lines: list[str],
    namespace: dict[str, Any],
    functions: list[FunctionPlan],
    switches: list[SwitchPlan],
    marks: list[MarkPlan],
) -> None:
    """Change the tree in place."""

    def place(line: int, column: int) -> tuple[int, int]:
        return line, len(lines[line - 1][:column].encode(errors="replace"))

    injector = _Injector(namespace, {plan[1] for plans in (functions, switches, marks) for plan in plans})
    injector.marks = {(*place(line, column), in_lambda): number for number, line, column, in_lambda in marks}
    for plan in functions:
        injector.functions[place(plan[1], plan[2])] = plan
    for number, line, column, end_line, end_column, replacement, check in switches:
        bounds = (*place(line, column), *place(end_line, end_column))
        injector.switches.setdefault(bounds, []).append((number, replacement, check))
    injector.visit(tree)


class _Injector(ast.NodeTransformer):
    def __init__(self, namespace: dict[str, Any], lines: set[int]) -> None:
        self.namespace = namespace
        self.lines = lines
        self.functions: dict[tuple[int, int], FunctionPlan] = {}
        self.switches: dict[Bounds, list[tuple[int, str, int]]] = {}
        self.marks: dict[tuple[int, int, bool], int] = {}

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if not isinstance(node, (ast.stmt, ast.expr)):
            return self.generic_visit(node)
        start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
        first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
        if self.lines.isdisjoint(range(first, end[0] + 1)):
            return node
        # Claimed before descending: up to Python 3.11 the parts of an f-string have the bounds of the whole.
        switches = self.switches.pop((*start, *end), []) if isinstance(node, ast.expr) else []
        self.generic_visit(node)
        if isinstance(node, DEFINITIONS) and start in self.functions:
            number, _, _, name, result, receivers, names_a_path, old = self.functions[start]
            function = Function(node, self.namespace, name, result, receivers, names_a_path)
            guard = Guard(number, function, old[:2] if old else ())
            _Rewriter(_publish(guard), function, node).guard(read_old(old, node) if old else None)
        if isinstance(node, ast.Lambda) and (*start, True) in self.marks:
            reached = ast.UnaryOp(ast.Not(), _reach(self.marks[(*start, True)]))
            node.body = _at(node.body, ast.IfExp(reached, node.body, ast.Constant(None)))
        if isinstance(node, ast.stmt) and (*start, False) in self.marks:
            return [_mark_before(node, self.marks[(*start, False)]), node]
        if isinstance(node, ast.expr):
            original = node
            for number, replacement, check in switches:
                if check:
                    node = _checked(node, original, _publish(InfectionCheck(check)), replacement)
                node = _switched(node, number, replacement)
        return node


def _publish(guard: Guard | Switch) -> str:
    name = f"__gutcheck_{guard.id}__"
    setattr(builtins, name, guard)
    return name


def _at(place: ast.AST, node: Node) -> Node:
    """Give a position to a new node, and to the new nodes below it."""
    ast.copy_location(node, place)
    for child in ast.iter_child_nodes(node):
        if not hasattr(child, "lineno"):
            _at(place, child)
    return node


def _member(name: str, attribute: str) -> ast.expr:
    return ast.Attribute(ast.Name(name, ast.Load()), attribute, ast.Load())


def _reach(number: int) -> ast.expr:
    """Make an expression that is always false, and calls nothing after its first time in a test."""
    name = _publish(Switch(number))
    return ast.BoolOp(ast.And(), [_member(name, "unreported"), ast.Call(_member(name, "is_on"), [], [])])


def _mark_before(statement: ast.stmt, number: int) -> ast.stmt:
    """Make a mark that does nothing where its function was pickled and sent to a process with no marks."""
    line = statement.lineno
    start = ast.Pass(lineno=line, col_offset=0, end_lineno=line, end_col_offset=0)
    elsewhere = ast.ExceptHandler(ast.Name("NameError", ast.Load()), None, [ast.Pass()])
    return _at(start, ast.Try([ast.Expr(_reach(number))], [elsewhere], [], []))


def _switched(original: ast.expr, number: int, replacement: str) -> ast.expr:
    mutated = ast.parse(f"({replacement}\n)", mode="eval").body
    for node in ast.walk(mutated):
        ast.copy_location(node, original)
    is_on = ast.Call(_member(_publish(Switch(number)), "is_on"), [], [])
    return _at(original, ast.IfExp(is_on, mutated, original))


def _checked(node: ast.expr, original: ast.expr, check: str, replacement: str) -> ast.expr:
    """Add an infection check to a condition, or to the comparison that was there before any switch."""
    infected = ast.Call(_member(check, "is_on"), [], [])
    if replacement == "True":
        return _at(node, ast.IfExp(node, ast.Constant(True), infected))
    if replacement == "False":
        return _at(node, ast.IfExp(node, ast.UnaryOp(ast.Not(), infected), ast.Constant(False)))
    if isinstance(original, ast.Compare):
        original.left = _at(original, ast.Call(_member(check, "left"), [original.left], []))
        original.comparators[0] = _at(original, ast.Call(_member(check, "right"), original.comparators[:1], []))
    return node


class _Rewriter:
    def __init__(self, name: str, function: Function, node: Definition) -> None:
        self.name = name
        self.function = function
        self.node = node

    def guard(self, old: Definition | None) -> None:
        node = self.node
        self.watch_yields()
        on = _member(self.name, "on")
        is_today = ast.UnaryOp(ast.Not(), self.call("runs_old"))
        if isinstance(node, ast.Lambda):
            self.watch_closures([node.body])
            watched = self.call("leave", self.with_arguments("enter"), node.body)
            if isinstance(old, ast.Lambda):
                watched = ast.IfExp(is_today, watched, old.body)
            node.body = _at(node.body, ast.IfExp(on, self.with_arguments("wrong"), watched))
            return
        docstring = node.body[:1] if ast.get_docstring(node, clean=False) is not None else []
        body = node.body[len(docstring) :]
        if not self.function.yields:
            self.watch_closures([each.value for each in self.function.nodes if isinstance(each, ast.Return)])
            self.watch_returns(node, "result")
            body.append(ast.Expr(self.call("result", ast.Constant(None))))
        watching: ast.stmt = ast.With([ast.withitem(self.with_arguments("enter"), None)], body or [ast.Pass()])
        if old is not None and not isinstance(old, ast.Lambda):
            watching = ast.If(is_today, [watching], old.body)
        start = ast.Pass(lineno=node.lineno, col_offset=0, end_lineno=node.lineno, end_col_offset=0)
        node.body = [*docstring, _at(start, ast.If(on, self.gutted(node.body), [])), _at(start, watching)]

    def gutted(self, body: list[ast.stmt]) -> list[ast.stmt]:
        wrong = self.with_arguments("wrong")
        if self.function.yields:
            item = "__gutcheck_item__"
            each: list[ast.stmt] = [ast.Expr(ast.Yield(ast.Name(item, ast.Load())))]
            return [ast.For(ast.Name(item, ast.Store()), wrong, each, []), ast.Return(None)]
        return [*filter(self.initializes_base, body), ast.Return(wrong)]

    def initializes_base(self, statement: ast.stmt) -> bool:
        """Whether this is a constructor's call of its base's, and needs nothing that the skipped body computes."""
        if self.function.name != "__init__" or not isinstance(statement, ast.Expr):
            return False
        if getattr(getattr(statement.value, "func", None), "attr", "") != "__init__":
            return False
        computed = {_spelling(each) for each in self.function.nodes if isinstance(getattr(each, "ctx", 0), ast.Store)}
        computed -= {"", *(name for name, _ in self.function.parameters)}
        return computed.isdisjoint(map(_spelling, ast.walk(statement)))

    def watch_returns(self, function: Definition, method: str) -> None:
        if isinstance(function, ast.Lambda):
            function.body = _at(function.body, self.call(method, function.body))
            return
        for node in [each for each in own_nodes(function) if isinstance(each, ast.Return)]:
            # Only an iterator that was made on the spot can be wrapped unnoticed.
            is_new = method == "result" and all(isinstance(each, _NEW) for each in _alternatives(node.value))
            node.value = _at(node, self.call("new_result" if is_new else method, node.value or ast.Constant(None)))

    def watch_yields(self) -> None:
        for node in self.function.nodes:
            if isinstance(node, ast.Yield):
                node.value = _at(node, self.call("yielded", node.value or ast.Constant(None)))
            elif isinstance(node, ast.YieldFrom):
                node.value = _at(node, self.call("delegated", node.value))

    def watch_closures(self, results: list[ast.expr | None]) -> None:
        """Learn what the functions that it returns return in turn, without wrapping them."""
        returned = [node for result in results for node in _alternatives(result)]
        mentioned = [node for result in results if result is not None for node in ast.walk(result)]
        names = {node.id for node in mentioned if isinstance(node, ast.Name)}
        for node in self.function.nodes:
            if isinstance(node, DEFINITIONS) and (node in returned or getattr(node, "name", "") in names):
                self.watch_returns(node, "closure_result")

    def call(self, method: str, *arguments: ast.expr) -> ast.expr:
        return ast.Call(_member(self.name, method), list(arguments), [])

    def with_arguments(self, method: str) -> ast.expr:
        return self.call(method, *(ast.Name(name, ast.Load()) for name, _ in self.function.parameters))


def _alternatives(node: ast.expr | None) -> list[ast.expr | None]:
    return [*_alternatives(node.body), *_alternatives(node.orelse)] if isinstance(node, ast.IfExp) else [node]


def _spelling(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""
