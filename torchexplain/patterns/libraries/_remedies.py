"""Applies the remedies of `known/` to the user's calls."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product, takewhile

from ...inspection.definitions import Definitions
from ...inspection.evaluate import UNKNOWN
from ...inspection.finding import Finding, Proposal
from ...inspection.scene import Scene
from ...source import changes, syntax
from ...source.changes import Change
from ...source.imports import spelled
from ...source.sites import Site
from ...trace.accesses import accesses_of
from ..data._fetching import fetch_of
from ._calls import callee, class_names, kinds_of
from ._in_play import (
    calls_to,
    fits,
    found_in_play,
    name_given_to,
    running_objects,
    setting,
    settings,
    spelled_at,
)
from ._known import KnownMistake, libraries, library_of
from ._values import class_counts, names_for, sides, written

BLANK = re.compile(r"\{([\w.]+)\}")
CALLS_TRIED = 3
FILLINGS_TRIED = 3


def findings(scene: Scene) -> Iterator[Finding]:
    loaded = (each for each in libraries() if any(name in sys.modules for name in each.packages))
    for remedy in (remedy for library in loaded for remedy in library.remedy):
        if (said := re.search(remedy.when, scene.message, re.DOTALL)) and _is_under(scene, remedy):
            calls = [call for call in calls_to(scene, *remedy.at) if _suits(scene, remedy, call)]
            for call in calls[: 1 if remedy.every else CALLS_TRIED]:
                yield from _findings(scene, remedy, calls if remedy.every else [call], said)


def _is_under(scene: Scene, remedy: KnownMistake) -> bool:
    running = [name for each in running_objects(scene) for name in class_names(each)]
    return not remedy.under or fits(running, remedy.under)


def _suits(scene: Scene, remedy: KnownMistake, call: Site) -> bool:
    if not all(_is(scene, call, state) for state in remedy.state):
        return False
    if calls_to(scene, *remedy.without) or (remedy.beside and not calls_to(scene, *remedy.beside)):
        return False
    if remedy.before and not isinstance(call.parent, ast.List):
        return False
    raised = scene.failure.raised
    read = raised.statement.find(ast.Attribute) if raised and remedy.reading else []
    if remedy.reading and not any(site.node.attr == remedy.reading for site in read):
        return False
    if any(setting(scene, call, name) for name in remedy.lacking):
        return False
    for name, wanted in remedy.having.items():
        if (given := setting(scene, call, name)) is None:
            return False
        value = Definitions(scene).value(given.value)
        if value is not UNKNOWN and type(value) in (bool, int, float, str, type(None)):
            texts = [repr(value)]
        else:
            texts = kinds_of(scene, given.value)[:1] or [""]
        if not any(re.search(wanted, text) for text in texts):
            return False
    return True


def _is(scene: Scene, call: Site, state: str) -> bool:
    match state:
        case "failed":
            return call in scene.failure.stack
        case "running":  # the object that it built was at work
            return any(callee(scene, call) is type(each) for each in running_objects(scene))
        case "discarded":
            return isinstance(call.parent, ast.Expr) and not call.statement.is_shown
        case "used":
            return not isinstance(call.parent, ast.Expr)
        case "assigned":
            return isinstance(call.parent, ast.Assign)
        case "unpacked":
            return any(type(target) is ast.Tuple for target in getattr(call.parent, "targets", ()))
        case "fetching":
            return fetch_of(scene.failure) is not None or "columns" in scene.message
    raise ValueError(state)


def _findings(
    scene: Scene, remedy: KnownMistake, calls: list[Site], said: re.Match[str]
) -> Iterator[Finding]:
    texts = (
        remedy.becomes,
        remedy.before,
        remedy.first,
        remedy.then,
        *remedy.give.values(),
        remedy.summary,
        remedy.title,
    )
    blanks = [*dict.fromkeys(BLANK.findall(" ".join(texts)))]
    each_call = [_Filler(scene, remedy, call, said.groupdict()) for call in calls]
    for fillings in islice(
        zip(*(f.fillings(blanks) for f in each_call), strict=False), FILLINGS_TRIED
    ):
        edits = [
            e for f, filling in zip(each_call, fillings, strict=True) for e in f.edits(filling)
        ]
        if not remedy.title:
            yield Finding(_filled(remedy.summary, fillings[0]), each_call[0].cause)
        elif any(edit.text != edit.old for edit in edits):
            cause, title = each_call[0].cause, _filled(remedy.title, fillings[0])
            proposal = Proposal(
                title, edits, None, remedy.caveat, cause, remedy.is_open, guess=remedy.guess
            )
            plain = {b: each_call[0].numbers.get(text, text) for b, text in fillings[0].items()}
            summary = _filled(remedy.summary, plain)
            is_sure = not remedy.is_open
            found = Finding(summary, cause, "", (), [proposal], (), is_sure, subject=remedy.when)
            yield replace(found, needs_its_patch=True)


def _filled(text: str, filling: Mapping[str, str]) -> str:
    return BLANK.sub(lambda blank: filling[blank[1]], text)


@dataclass
class _Filler:
    """Fills a remedy's blanks for one call."""

    scene: Scene
    remedy: KnownMistake
    call: Site
    said: Mapping[str, str]
    imports: list[Change] = field(default_factory=list)
    numbers: dict[str, str] = field(default_factory=dict)  # by the code that stands for them

    @property
    def target(self) -> Site:
        if self.remedy.argument == "self":
            return syntax.receiver(self.call) or self.call
        if self.remedy.argument == "first":
            return syntax.argument(self.call, 0) or self.call
        if self.remedy.argument == "callee":
            return self.call.at(self.call.node.func)
        given = self.remedy.argument and setting(self.scene, self.call, self.remedy.argument)
        return given.value if given else self.call

    @property
    def cause(self) -> Site:
        if self.remedy.before and "running" not in self.remedy.state:  # the list lacks a step
            return self.call.at(self.call.source.parents[self.call.source.parents[self.call.node]])
        if self.remedy.argument == "first":
            return self.target
        names = [self.remedy.argument, *self.remedy.give, *self.remedy.drop]
        given = (setting(self.scene, self.call, name) for name in filter(None, names))
        value = next((each.value for each in given if each), self.call)
        made = spelled_at(self.scene, value)  # an object that gives way is wrong where it is built
        is_replaced = self.remedy.give and not self.remedy.drop
        return made if is_replaced and isinstance(made.node, ast.Call) else value

    def fillings(self, blanks: list[str]) -> Iterator[dict[str, str]]:
        if self.remedy.argument and self.target == self.call:
            return
        for chosen in product(*map(self._choices, blanks)):
            yield dict(zip(blanks, chosen, strict=True))

    def _choices(self, blank: str) -> list[str]:
        scene, call = self.scene, self.call
        owner = syntax.receiver(call)
        own = {
            "call": call.quoted,
            "callee": f"`{call.at(call.node.func).code}`",
            "code": changes.atom(self.target),
            "name": name_given_to(call),
            "owner": owner.code if owner else "",
            **self.said,
        }
        if named := re.fullmatch(self.remedy.called, syntax.called(call.node)):
            own |= named.groupdict()
        if blank == "number":
            return [self._named(int(own[blank]), next(iter(self.remedy.give), "size"))]
        if blank in own:
            return [own[blank]] if own[blank] else []
        if "." in blank or library_of(blank):
            code, imports = spelled(scene.sources, call, blank)
            self.imports += imports
            return [code]
        if blank == "classes":
            return [self._named(count, "num_classes") for count in class_counts(scene)]
        if blank == "side":
            return sides(scene, call)
        for library in libraries():
            if globs := library.objects.get(re.sub("^(spare|other)_", "", blank)):
                names = names_for(scene, call, *globs)
                if blank.startswith("other_"):
                    read = {site.code for site in found_in_play(scene, ast.Name)}
                    return [name for name in names if name in read - syntax.loads(call.node)]
                return [*filter(self._is_spare, names)] if blank.startswith("spare_") else names
        given = [s for s in settings(scene) if s.name == blank]
        given.sort(key=lambda each: each.call != call)
        keywords = ((c, syntax.keyword(c.node, blank)) for c in scene.sources.find(ast.Call))
        elsewhere = [c.at(keyword.value) for c, keyword in keywords if keyword]
        return [site.code for site in [*(each.value for each in given), *elsewhere][:1]]

    def _named(self, number: int, purpose: str) -> str:
        code = written(self.scene, self.call, number, purpose)
        self.numbers[code] = str(number)
        return code

    def _is_spare(self, code: str) -> bool:
        """Whether nothing on the way to the failure uses it yet."""
        read = found_in_play(self.scene, ast.Name | ast.Subscript)
        used = {ast.unparse(site.node) for site in read if isinstance(site.node.ctx, ast.Load)}
        return ast.unparse(ast.parse(code)) not in used

    def edits(self, filling: Mapping[str, str]) -> Iterator[Change]:
        remedy, call = self.remedy, self.call
        if remedy.becomes:
            yield changes.replace(self.target, _filled(remedy.becomes, filling))
        if remedy.before:
            is_alone = call.node.col_offset == len(changes.indent_of(call))
            gap = "\n" + changes.indent_of(call) if is_alone else " "
            yield changes.replace(call, f"{_filled(remedy.before, filling)},{gap}{call.code}")
        values = {name: _filled(value, filling) for name, value in remedy.give.items()}
        yield from giving(self.scene, call, values)
        for given in filter(None, (setting(self.scene, call, name) for name in remedy.drop)):
            if (written_as := given.key or given.value).parent is call.node:
                yield changes.without_argument(call, written_as.node)
        if remedy.first:
            yield changes.insert_before(call.statement, _filled(remedy.first, filling))
        if remedy.then:
            line = _filled(remedy.then, filling)
            yield changes.insert_after(_last_to_change(self.scene, call.statement, line), line)
        yield from self.imports


def _last_to_change(scene: Scene, first: Site, line: str) -> Site:
    """A new line must read its value after the statements that follow `first` have set it."""
    read = syntax.loads(getattr(ast.parse(line).body[0], "value", ast.Pass()))
    later = (each for each in first.block if each.line > first.line)
    before = takewhile(lambda s: not any(map(s.contains, scene.failure.stack)), later)
    return [first, *(each for each in before if read & accesses_of(each.node).sets)][-1]


def giving(scene: Scene, call: Site, values: Mapping[str, str]) -> Iterator[Change]:
    """Sets a call's arguments, however those that it has are passed."""
    added = []
    for name, code in values.items():
        if given := setting(scene, call, name):
            yield changes.replace(given.value, code)
        else:
            added.append((name, code))
    if added:
        (name, code), *more = added
        yield changes.with_keyword(call, name, ", ".join([code, *(f"{n}={c}" for n, c in more)]))
