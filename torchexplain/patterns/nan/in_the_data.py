"""The NaN was in the array, the table or the file that a tensor was made from."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...inspection.definitions import Definitions
from ...inspection.finding import Finding, Proposal, mark, note
from ...inspection.heap import is_table
from ...inspection.scene import Scene
from ...report import Fix
from ...source import changes, syntax
from ...source.sites import Site
from ...tensors import READ_LIMIT
from ._flaw import a_flaw, first_flaw
from ._remedies import divisor_of, guarded


def explain(scene: Scene) -> Finding | None:
    flaw = first_flaw(scene)
    if flaw is None or flaw.op != "lift_fresh" or not flaw.stack:
        return None
    site, definitions = flaw.stack[-1], Definitions(scene, flaw.stack)
    inner = [part for each in definitions.ancestry(site) for part in each.find(ast.expr)]
    summary = f"the data already holds {a_flaw(flaw)} when {site.quoted} makes a tensor of it"
    evidence = [note(f"It is {operand}.") for operand in flaw.operands]
    arrays = {part: _array(definitions.value(part)) for part in inner if syntax.is_path(part.node)}
    wants = frozenset(
        n for part in inner for n in syntax.loads(part.node) if n not in scene.variables
    )
    for part in inner:
        divisor = divisor_of(part) if isinstance(part.node, ast.BinOp) else None
        if divisor and _may_be_zero(definitions, divisor, arrays):
            summary += (
                f": {part.quoted} divides by {divisor.quoted}, which is 0 for a constant column"
            )
            return Finding(
                summary,
                part,
                "0 / 0",
                [*mark(site, "made a tensor here"), *evidence],
                [guarded(divisor)],
                observed=False,
            )
    for part in inner:
        if syntax.called(part.node) in ("log", "log2", "log10", "sqrt") and part != site:
            return Finding(
                f"{summary}; it has been through {part.quoted}",
                part,
                "undefined at 0 or below",
                evidence,
                observed=False,
            )
    for call, table in _dropped_cleanings(scene, inner):
        edit = changes.replace(call, f"{table.code} = {call.code}")
        return Finding(
            f"{summary}: {call.quoted} returns a new table, which is not kept",
            call,
            "its result is dropped",
            [*mark(site, "made a tensor here"), *evidence],
            [Proposal("keep the result", [edit])],
        )
    tables = (definitions.value(part) for part in arrays)
    columns = next((c for table in tables if (c := _columns_with_gaps(table))), "")
    step = Fix(
        "Drop or fill the missing values before the tensor is made, as with `dropna` or `fillna`.",
        basis="which of the two is right depends on the data",
    )
    return Finding(summary + columns, site, "not finite", evidence, steps=[step], wants=wants)


def _dropped_cleanings(scene: Scene, feeding: list[Site]) -> Iterator[tuple[Site, Site]]:
    names = {name for part in feeding for name in syntax.loads(part.node)}
    for call in scene.sources.calls("fillna", "dropna", "interpolate", "ffill", "bfill"):
        table, is_bare = syntax.receiver(call), isinstance(call.parent, ast.Expr)
        if (
            table
            and is_bare
            and syntax.is_path(table.node)
            and syntax.root_name(table.node) in names
        ):
            if not syntax.keyword(call.node, "inplace"):
                yield call, table


def _array(value: Any) -> np.ndarray | None:
    if is_table(value) and value.size <= READ_LIMIT:
        value = (value.select_dtypes("number") if value.ndim == 2 else value).to_numpy()
    return (
        value
        if type(value) is np.ndarray and value.dtype.kind in "fiu" and value.size <= READ_LIMIT
        else None
    )


def _may_be_zero(
    definitions: Definitions, divisor: Site, arrays: dict[Site, np.ndarray | None]
) -> bool:
    """The divisor is a temporary, so it is judged by the arrays that it was computed from."""
    if (own := arrays.get(divisor)) is not None:
        return bool((own == 0).any())
    feeding = [part for each in definitions.ancestry(divisor) for part in each.find(ast.expr)]
    if not any(
        syntax.called(part.node) in ("std", "max", "ptp", "norm", "sum") for part in feeding
    ):
        return False
    tables = (
        array for part in feeding if (array := arrays.get(part)) is not None and array.ndim == 2
    )
    return any(
        (np.ptp(t, axis=0) == 0).any() or np.isnan(t).all(axis=0).any() or not t.any(axis=1).all()
        for t in tables
    )


def _columns_with_gaps(table: Any) -> str:
    if type(table).__name__ != "DataFrame":
        return ""
    gaps = [f"`{name}` ({count})" for name, count in table.isna().sum().items() if count]
    return f": values are missing in {', '.join(gaps[:5])}" if gaps else ""
