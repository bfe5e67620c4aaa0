"""An embedding table has fewer rows than there are ids."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from ...inspection.building import Size, building, built_at, size_of, wanted_to_build
from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal
from ...inspection.scene import Scene
from ...inspection.trail import layer_name
from ...source import changes, syntax
from ...source.sites import Site
from .._resizing import places, resized, swapped_sizes
from ._indices import Indices
from ._tables import Table, failed_lookup

GIVE_MINUS_ONE = ("get_indexer", "factorize", "codes", "find")  # for what they do not know
FAR_BEYOND = 1.5
RESERVED = 8  # ids that a vocabulary may leave for padding and other marks


def explain(scene: Scene) -> Finding | None:
    if (lookup := failed_lookup(scene)) is None:
        return None
    table, found = lookup
    summary = (
        f"{found.facts}, but the embedding {layer_name(scene, table)} has {found.limit} rows, "
        f"for the ids 0 to {found.limit - 1}"
    )
    built, size = (built_at(scene, table), size_of(scene, table, "num_embeddings"))
    wants = wanted_to_build(scene, table) | found.wants
    if found.bad < 0:
        site, label = _lookup_that_missed(found) or found.site, f"makes the id {found.bad}"
        proposals = [*_shifted(found)] or [*_padded_with_a_row(found, table)]
        site = next((p.cause for p in proposals), None) or site
    else:
        proposals = [*_resized_for_tokenizer(scene, table)]
        if size:
            is_one_short = found.values[-1] == found.limit
            if table.embedding_dim > found.values[-1] and not (is_one_short or _counts_ids(size)):
                proposals += swapped_sizes(
                    scene, table, "num_embeddings", "embedding_dim", table.embedding_dim
                )
            vocabularies = _vocabularies(found, size)
            wants |= {name for name in vocabularies if name not in scene.variables}
            proposals += [
                *_sized_by_vocabulary(found, table, size, vocabularies),
                *_sized_by_largest(size),
                *_enlarged(found, table, size),
            ]
        site, label = (
            next((p.cause for p in proposals), built or found.site),
            f"{found.limit} rows, too few",
        )
    return Finding(
        summary,
        site,
        label,
        found.evidence(site, built, "rows"),
        proposals,
        wants=wants,
        subject=layer_name(scene, table),
    )


def _counts_ids(size: Size) -> bool:
    return any(
        syntax.uses(link, "len", "unique", "nunique", "max", "vocab_size") for link in size.chain
    )


def _vocabularies(found: Indices, size: Size) -> list[str]:
    """The variables from which the ids, or the table's size, may have been drawn."""
    definitions = Definitions(found.scene, size.stack)
    feeding = [
        each
        for start in (size.chain[-1], found.site)
        if start
        for each in definitions.ancestry(start)
    ]
    names = (name for each in feeding for name in sorted(syntax.loads(each.node)))
    return [*dict.fromkeys(names)]


def _sized_by_vocabulary(
    found: Indices, table: Table, size: Size, names: list[str]
) -> Iterator[Proposal]:
    """The data need not use a vocabulary's last ids, so its length is the better size."""
    for name in names:
        words = found.scene.variables.get(name)
        if isinstance(words, dict) and words and {*map(type, dict.values(words))} == {int}:
            needed = max(dict.values(words)) + 1
            text = f"len({name})" + (f" + {needed - len(words)}" if needed > len(words) else "")
            is_a_numbering = len({*dict.values(words)}) == len(words) >= needed - RESERVED
            if is_a_numbering and found.values[-1] < needed:
                stale = size.chain[-1].code == text and len(size.chain) > 1
                for site in size.chain[-2:-1] if stale else places(found.scene, table, size, True):
                    yield Proposal(
                        f"give the table a row for each id of `{name}`",
                        [changes.replace(site, text)],
                        cause=site,
                        intent="rows",
                        alone=True,
                    )


def _sized_by_largest(size: Size) -> Iterator[Proposal]:
    """The number of distinct ids is too small once they have gaps, or count from 1."""
    count = size.chain[-1]
    inner = syntax.argument(count, 0) if syntax.called(count.node) == "len" else count
    name = syntax.called(inner.node) if inner else ""
    if inner and name in ("nunique", "unique", "set") and (ids := syntax.subject(inner)):
        largest = f"max({ids.code})" if name == "set" else f"{changes.atom(ids)}.max()"
        edit = changes.replace_with_sum(count, f"int({largest}) + 1")
        caveat = "Ids that do not occur get rows too; renumbering them would save those."
        title = "give the table a row for every id up to the largest"
        yield Proposal(title, [edit], caveat=caveat, cause=count, intent="rows")


def _enlarged(found: Indices, table: Table, size: Size) -> Iterator[Proposal]:
    needed = found.values[-1] + 1
    if found.values[0] >= found.limit and len(found.values) == 1:  # nothing shows the range
        enlarged = resized(found.scene, table, size, needed, f"give the table {needed} rows", True)
        yield from (replace(p, guess=True, cause=found.site) for p in enlarged)
        return
    # Any ids fit a table that is made for them, and it is they that are wrong if far beyond it.
    is_far_beyond = needed > max(FAR_BEYOND * found.limit, found.limit + RESERVED)
    is_far_beyond &= not _is_a_count(found, needed)
    title = f"give the table {needed} rows"
    for each in resized(found.scene, table, size, needed, title, True, intent="rows"):
        yield replace(each, guess=is_far_beyond)
    if found.values[0] == 1 and needed == found.limit + 1 and table.padding_idx is None:
        yield from (
            replace(p, cause=found.site)
            for p in found.mapped("count the ids from 0", "{} - 1", intent="ids")[:1]
        )


def _is_a_count(found: Indices, number: int) -> bool:
    """Whether the user's code has that number, as it would if there were meant to be so many."""
    literals = (each.node.value for each in found.scene.sources.find(ast.Constant))
    return any(type(each) is int and each == number for each in literals)


def _resized_for_tokenizer(scene: Scene, table: Table) -> Iterator[Proposal]:
    named = (held for held in scene.heap.references if held.kind == "global")
    resizable = (held for held in named if hasattr(type(held.value), "resize_token_embeddings"))
    additions = scene.sources.calls("add_tokens", "add_special_tokens")
    model = next((held.key for held in resizable), None) or _model_in_source(scene, table)
    if model is None or not additions or (tokenizer := syntax.receiver(additions[0])) is None:
        return
    after = max([*additions, *building(scene, table)[:1]], key=_moment)
    edit = changes.insert_after(
        after.statements[-1], f"{model}.resize_token_embeddings(len({tokenizer.code}))"
    )
    caveat = "The new tokens' rows start untrained."
    yield Proposal(
        "add rows for the new tokens", [edit], caveat=caveat, cause=additions[0], intent="rows"
    )


def _model_in_source(scene: Scene, table: Table) -> str | None:
    resizable = any(
        hasattr(type(h.value), "resize_token_embeddings")
        for held in scene.heap.holding(table)
        for h in held.chain
    )
    statement = next((site.statement for site in building(scene, table)[:1]), None)
    return next(iter(syntax.stores(statement.node)), None) if statement and resizable else None


def _moment(site: Site) -> tuple[int, int]:
    return site.source.cell.count if site.source.cell else 0, site.line


def _lookup_that_missed(found: Indices) -> Site | None:
    parts = (part for each in found.feeders for part in each.find(ast.Attribute))
    return next((p for p in parts if p.node.attr in GIVE_MINUS_ONE), None)


def _shifted(found: Indices) -> Iterator[Proposal]:
    """Signed distances, for a table that has a row for each in both directions."""
    half, values = found.limit // 2, found.values
    if len(values) > 2 and values[1] < 0 and -half <= values[0] and values[-1] < found.limit - half:
        definitions = Definitions(found.scene)
        names = (name for each in found.feeders for name in each.find(ast.UnaryOp))
        bounds = (name.at(name.node.operand) for name in names if name.code[0] == "-")
        spelled = [b.code for b in bounds if type(v := definitions.value(b)) is int and v == half]
        for shift in dict.fromkeys([*spelled[:1], str(half)]):
            yield from found.mapped(f"shift the ids by {half}", f"{{}} + {shift}", alone=True)


def _padded_with_a_row(found: Indices, table: Table) -> Iterator[Proposal]:
    row = table.padding_idx or 0
    for marker in (
        s for each in found.feeders for s in each.find(ast.UnaryOp) if s.code == str(found.bad)
    ):
        if (
            not isinstance(marker.parent, ast.Slice | ast.Subscript)
            and getattr(marker.parent, "arg", "") != "dim"
        ):
            caveat = f"Row {row} then stands for it."
            yield Proposal(
                f"use the id {row}",
                [changes.replace(marker, str(row))],
                caveat=caveat,
                cause=marker,
                guess=table.padding_idx is None,
                alone=True,
            )
