"""Changes to source text, made at the places that the syntax tree gives."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .sites import Key, Site, Source, ends_at
from .syntax import last_name

ATOMS = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.List | ast.ListComp | ast.Dict


@dataclass(frozen=True)
class Change:
    source: Source
    start: int
    end: int
    text: str

    @property
    def old(self) -> str:
        """The text that it replaces."""
        return self.source.text[self.start : self.end]


def applied(changes: Iterable[Change]) -> dict[Key, str]:
    """The whole new text of each source that changes."""
    texts: dict[Key, str] = {}
    ordered = sorted(dict.fromkeys(changes), key=lambda change: (change.start, change.end))
    for change in reversed(ordered):
        text = texts.get(change.source.key, change.source.text)
        texts[change.source.key] = text[: change.start] + change.text + text[change.end :]
    return texts


def edited(site: Site, changes: Iterable[Change]) -> str | None:
    """A site's code after changes; None if one of them lies outside it."""
    start, end = site.source.span(site.node)
    text = site.source.text[start:end]
    for change in sorted(changes, key=lambda change: (change.start, change.end), reverse=True):
        if change.source is not site.source or not start <= change.start <= change.end <= end:
            return None
        text = text[: change.start - start] + change.text + text[change.end - start :]
    return text


def replace(site: Site, text: str) -> Change:
    return Change(site.source, *site.source.span(site.node), text)


def rewritten(site: Site, parts: Mapping[Site, str]) -> str:
    """A site's code with some of its parts replaced."""
    return edited(site, [replace(part, code) for part, code in parts.items()]) or ""


def atom(site: Site) -> str:
    """The code, in parentheses if an operator next to it would bind more tightly."""
    return site.code if isinstance(site.node, ATOMS | ast.Constant) else f"({site.code})"


def is_operand(site: Site) -> bool:
    """Whether a sum put in its place would need parentheses."""
    parent = site.parent
    indexed = isinstance(parent, ast.Subscript) and parent.value is site.node
    return indexed or isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute)


def replace_with_sum(site: Site, text: str) -> Change:
    """For text that binds loosely, and so may need parentheses there."""
    return replace(site, f"({text})" if is_operand(site) else text)


def through(site: Site, template: str) -> Change:
    """Puts an expression through arithmetic, such as `{} - 1`."""
    return replace_with_sum(site, template.format(atom(site)))


def swap(one: Site, other: Site) -> list[Change]:
    return [replace(one, other.code), replace(other, one.code)]


def rename(call: Site, name: str) -> Change:
    """Calls another method or function of the same owner."""
    return renamed_attribute(call.at(call.node.func), name)


def renamed_attribute(site: Site, name: str) -> Change:
    end = site.source.span(site.node)[1]
    return Change(site.source, end - len(last_name(site.node)), end, name)


def renamed_keyword(call: Site, keyword: ast.keyword, name: str) -> Change:
    start = call.source.span(keyword)[0]
    return Change(call.source, start, start + len(keyword.arg or ""), name)


def suffixed(site: Site, suffix: str) -> Change:
    start, end = site.source.span(site.node)
    is_enclosed = site.source.text[start - 1 : end + 1] == atom(site)
    if is_enclosed and isinstance(site.parent, ast.Attribute):  # so the parentheses are its own
        return Change(site.source, start - 1, end + 1, atom(site) + suffix)
    return replace(site, atom(site) + suffix)


def with_keyword(call: Site, name: str, value: str) -> Change:
    node, source = call.node, call.source
    for keyword in node.keywords:
        if keyword.arg == name:
            return replace(call.at(keyword.value), value)
    start, end = source.span(node)
    arguments = _arguments(node)
    if not arguments:
        return Change(source, end - 1, end - 1, f"{name}={value}")
    last = source.span(arguments[-1])[1]
    at = last + source.text[last : end - 1].split("#")[0].rfind(")") + 1  # past its parentheses
    return Change(source, at, at, f", {name}={value}")


def without_argument(call: Site, argument: ast.AST) -> Change:
    arguments, span = _arguments(call.node), call.source.span
    index = arguments.index(argument)
    start, end = span(argument)
    if index + 1 < len(arguments):
        end = span(arguments[index + 1])[0]
    elif index:
        start = call.source.text.rindex(",", 0, start)
    else:
        end = span(call.node)[1] - 1
    return Change(call.source, start, end, "")


def _arguments(call: ast.Call | ast.List) -> list[ast.AST]:
    if isinstance(call, ast.List):
        return [*call.elts]
    both: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    return [*sorted(both, key=lambda node: (node.lineno, node.col_offset))]


def indent_of(statement: Site) -> str:
    line = statement.source.lines[statement.line - 1]
    return line[: len(line) - len(line.lstrip())]


def _starts_its_line(statement: Site) -> bool:
    return bool(statement.node.col_offset == len(indent_of(statement)))


def _ends_its_line(statement: Site) -> bool:
    rest = statement.source.text[statement.source.span(statement.node)[1] :].partition("\n")[0]
    return not rest.strip(" \t;") or rest.lstrip(" \t;").startswith("#")


def _indented(text: str, indent: str) -> str:
    return "\n".join(indent + line if line else line for line in text.split("\n"))


def indent_unit(source: Source) -> str:
    for node in source.nodes:
        if isinstance(node, ast.stmt) and node.col_offset and _starts_its_line(Site(source, node)):
            return indent_of(Site(source, node))
    return "    "


def text_of(statement: Site) -> str:
    """A statement as it would stand at the margin."""
    return statement.code.replace("\n" + indent_of(statement), "\n")


def insert_before(statement: Site, text: str) -> Change:
    source = statement.source
    if not _starts_its_line(statement):
        start = source.span(statement.node)[0]
        return Change(source, start, start, text.replace("\n", "; ") + "; ")
    decorators = getattr(statement.node, "decorator_list", [])
    start = source.line_starts[min(node.lineno for node in [statement.node, *decorators]) - 1]
    return Change(source, start, start, _indented(text, indent_of(statement)) + "\n")


def insert_after(statement: Site, text: str) -> Change:
    source = statement.source
    if not (_starts_its_line(statement) and _ends_its_line(statement)):
        end = source.span(statement.node)[1]
        return Change(source, end, end, "; " + text.replace("\n", "; "))
    end = source.line_starts[ends_at(statement.node)] - 1
    return Change(source, end, end, "\n" + _indented(text, indent_of(statement)))


def delete(statement: Site) -> Change:
    if len(statement.block) == 1 or not (_starts_its_line(statement) and _ends_its_line(statement)):
        return replace(statement, "pass")
    starts = statement.source.line_starts
    return Change(statement.source, starts[statement.line - 1], starts[ends_at(statement.node)], "")


def wrap(statement: Site, header: str, last: Site | None = None) -> Change:
    """Put a statement, or all up to `last`, under a `with ...:` line."""
    source, unit, indent = statement.source, indent_unit(statement.source), indent_of(statement)
    start, end = source.span(statement.node)[0], source.span((last or statement).node)[1]
    in_strings = {
        line
        for node in source.nodes
        if isinstance(node, ast.Constant | ast.JoinedStr)
        for line in range(node.lineno + 1, ends_at(node) + 1)
    }
    first, *rest = source.text[start:end].split("\n")
    opening = ""
    if not _starts_its_line(statement):  # the body of `if done: ...`
        indent += unit
        opening, start = "\n" + indent, len(source.text[:start].rstrip(" "))
    lines = [f"{opening}{header}", indent + unit + first]
    for number, line in enumerate(rest, statement.line + 1):
        lines.append(line if number in in_strings or not line.strip() else unit + line)
    return Change(source, start, end, "\n".join(lines))


def reaching(path: str) -> str:
    """`.layers[2].fc` for the part of a model that torch names `layers.2.fc`."""
    return re.sub(r"\.(\d+)", r"[\1]", f".{path}")
