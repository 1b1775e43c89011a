"""Which part of Python's syntax is allowed. It is the same part on every Python."""

import ast
import re
from collections.abc import Iterator
from textwrap import dedent

from ledger.games.packs import limits
from ledger.games.packs.format.mistakes import Mistake

_ALLOWED = {
    *(ast.Assign, ast.AugAssign, ast.If, ast.For, ast.Expr, ast.Return, ast.Pass),
    *(ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.Name),
    *(ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.IfExp, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
}
_INSTEAD: dict[type, str] = {
    ast.Div: "Numbers are whole here. Divide with //.",
    ast.While: "Steps have no `while`. Use `for`, or a `while` trigger.",
    ast.keyword: "A function takes its values in order, without names.",
    **dict.fromkeys((ast.Is, ast.IsNot), "Compare with == or !=."),
    **dict.fromkeys((ast.ListComp, ast.GeneratorExp), "Build a list with `for` and +=."),
}
# Strings end where Python 3.11 ends them. Later versions read more inside an f-string.
_TOKEN = re.compile(
    r"""#.*|(\w*)("(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)|(\w+)""",
)
_IN_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|([{}])")


def parse_steps(source: str) -> list[ast.stmt]:
    """Lines count from 1. Steps may be indented as a whole."""
    _check_tokens(source)
    try:
        steps = ast.parse(dedent(source)).body
    except SyntaxError as error:
        hint = " Use straight quotes." if re.search("[“”„‘’]", error.text or "") else ""
        cause = "its indentation is off" if isinstance(error, IndentationError) else error.msg
        raise Mistake(
            f"This cannot be read: {cause.rstrip('.?')}.{hint}", error.lineno or 1
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise Mistake("This is nested too deeply, or a number is too long.", 1) from None
    for step in steps:
        _check(step, 1, step.lineno)
    return steps


def parse_expression(source: str) -> list[ast.stmt]:
    """As steps that return it. It may run over several lines."""
    if "#" not in source:
        source = source.replace("\n", " ")
    match parse_steps(source.strip()):
        case [ast.Expr(value) as step]:
            return [ast.copy_location(ast.Return(value), step)]
    raise Mistake("This must be one expression, such as self.heat >= 6.", 1)


def as_f_string(sentence: str) -> str:
    """An action's `tell` as an expression. Inside its braces, text takes single quotes."""
    return 'f"' + " ".join(sentence.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def branches(step: ast.If) -> tuple[list[ast.If], list[ast.stmt]]:
    """An `if` with each `elif`, and what the `else` holds."""
    found = [step]
    while len(rest := found[-1].orelse) == 1 and isinstance(rest[0], ast.If):
        found.append(rest[0])
    return found, rest


def terms(node: ast.expr) -> tuple[ast.expr, list[tuple[ast.operator, ast.expr]]]:
    """`a + b - c` from left to right."""
    rest = []
    while isinstance(node, ast.BinOp):
        rest.append((node.op, node.right))
        node = node.left
    return node, rest[::-1]


def _check_tokens(source: str) -> None:
    for line, text in enumerate(source.split("\n"), 1):
        if re.search("\"\"\"|'''", text):
            raise Mistake("Text in steps takes one pair of quotes, on one line.", line)
        if cause := next(_faults(text), None):
            raise Mistake(cause, line)


def _faults(text: str) -> Iterator[str]:
    for prefix, string, word in _TOKEN.findall(text):
        if not word.isascii() or (word[:1].isdigit() and not word.replace("_", "").isdigit()):
            yield f'{word[:40]} is no name and no whole number. Dice are rolled by roll("2d6").'
        if not string:
            continue
        if prefix not in ("", "f"):
            yield f"{prefix[:40]} cannot stand right before a quote."
        if len(string) < 2 or string[0] != string[-1]:
            yield "A quote is never closed on this line."
        if not {*re.findall(r"\\(.)", string)} <= {*"\\'\"n"}:
            yield "After a backslash comes a quote, n, or another backslash."
        for inside, lone in _IN_BRACES.findall(string) if prefix else ():
            if lone or "\\" in inside or "#" in inside:
                yield "Close each { of an f-string, and use only the other sort of quote inside."
            yield from _faults(inside)


def _check(node: ast.AST, depth: int, line: int) -> None:
    """`line` is the statement's: Python versions differ on those inside an f-string."""
    line = node.lineno if isinstance(node, ast.stmt) else line
    if cause := _fault(node) or ("This is nested too deeply." if depth > limits.NESTING else ""):
        raise Mistake(cause, line)
    parts, chain = list(ast.iter_child_nodes(node)), 0
    if isinstance(node, ast.If):
        tests, otherwise = branches(node)
        for each in tests:
            _check(each.test, depth + 1, each.lineno)
        parts, chain = [*(step for each in tests for step in each.body), *otherwise], len(tests)
    elif isinstance(node, ast.BinOp):
        first, rest = terms(node)
        parts, chain = [first, *(part for term in rest for part in term)], len(rest)
    if chain > limits.CHAIN:
        raise Mistake(f"More than {limits.CHAIN} in a row is too many.", line)
    for part in parts:
        _check(part, depth + 1, line)


def _fault(node: ast.AST) -> str:
    match node:
        case _ if type(node) not in _ALLOWED:
            name = re.sub("(?<=.)([A-Z])", r" \1", type(node).__name__).lower()
            return _INSTEAD.get(type(node), f"Steps cannot hold Python's {name}.")
        case ast.Constant(int(number)) if number > limits.NUMBER:
            return f"A number is at most {limits.NUMBER:,}."
        case ast.Constant(str(text)) if len(text) > limits.TEXT_LENGTH:
            return f"A text has at most {limits.TEXT_LENGTH:,} characters."
        case ast.Constant(value) if not isinstance(value, int | str | None):
            return "Values are whole numbers, True, False, None and text."
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript()]):
            return ""
        case ast.Assign():
            return "Set one name or field at a time."
        case ast.AugAssign(op=op) if not isinstance(op, ast.Add | ast.Sub):
            return "Only += and -= change a value in place."
        case ast.For(target, orelse=otherwise) if otherwise or not isinstance(target, ast.Name):
            return "A `for` takes one name, and has no `else`."
        case ast.Call(function) if not isinstance(function, ast.Name):
            return "Only a function can be called, and by its plain name."
        case ast.Slice(step=step) if step:
            return "A slice has no step."
        case ast.FormattedValue(conversion=how, format_spec=spec) if how != -1 or not _is_sign(
            spec
        ):
            return "Inside { } comes a value, and at most :+ to show its sign."
    return ""


def _is_sign(spec: ast.expr | None) -> bool:
    match spec:
        case None | ast.JoinedStr([ast.Constant("+")]):
            return True
    return False
