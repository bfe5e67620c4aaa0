"""The forward pass ran under `no_grad` or `inference_mode`, or with gradients switched off."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from textwrap import indent

from ...inspection.feeding import callers
from ...inspection.finding import Finding, Proposal, mark
from ...inspection.scene import Scene
from ...probes.cuts import Cut
from ...source import changes, syntax
from ...source.changes import Change
from ...source.imports import spelled
from ...source.sites import Site
from ._cuts import first_of, kind_of, suspects, timeline
from ._oracles import RECONNECTED
from ._training import MODES, following, modes_around, runs_a_layer


def explain(scene: Scene) -> Finding | None:
    cut = first_of(scene, "grad off")
    if cut is None:
        return None
    header = next((h for site in reversed(cut.stack) for h in modes_around(site)), None)
    recomputing = next((s for s in cut.stack if "checkpoint" in syntax.called(s.node)), None)
    if recomputing and not header and not _switch(scene):
        return _checkpointed(scene, cut, recomputing)
    switch = header or _switch(scene)
    forward = next((s for s in cut.stack if header in modes_around(s)), cut.stack[0])
    if switch is None:
        summary = f"{cut.site.quoted} runs with gradients off, so its result has no graph"
        return Finding(summary, cut.site, "builds no graph", pictures=timeline(scene, cut))
    if header:
        summary = f"{forward.quoted} runs under {header.quoted}, so the loss has no graph"
        proposals = [*_under_header(scene, header)]
    else:
        summary = f"{switch.quoted} left gradients off, so {forward.quoted} built no graph"
        line = f"{spelled(scene.sources, forward, 'torch.set_grad_enabled')[0]}(True)"
        edit = changes.insert_before(_training_begins(scene, cut, switch), line)
        proposals = [Proposal("switch gradients back on for training", [edit], RECONNECTED)]
    evidence = mark(forward, "builds no graph")
    pictures = timeline(scene, cut)
    return Finding(summary, switch, "gradients are off", evidence, proposals, pictures=pictures)


def _checkpointed(scene: Scene, cut: Cut, call: Site) -> Finding:
    edit = changes.with_keyword(call, "use_reentrant", "False")
    return Finding(
        f"no input of {call.quoted} requires grad, "
        "so the reentrant checkpoint builds no graph, even for the weights inside it",
        call,
        "builds no graph",
        mark(cut.site, "uses weights that require grad"),
        [Proposal("pass `use_reentrant=False`", [edit], RECONNECTED)],
        pictures=timeline(scene, cut),
    )


def _switch(scene: Scene) -> Site | None:
    """The latest statement that turns gradients off for good."""
    for source in scene.sources.everything():
        for statement in reversed(Site(source, source.tree).find(ast.Expr)):
            call = statement.at(statement.node.value)
            name = syntax.called(call.node)
            if name == "set_grad_enabled" and not syntax.has_flag(call, True):
                return call
            if name == "__enter__" and syntax.uses(call, *MODES):
                return call
    return None


def _training_begins(scene: Scene, cut: Cut, switch: Site) -> Site:
    met = syntax.meeting(cut.stack, scene.failure.stack)
    if switch.function or switch.loops:  # it may run again between steps
        start = (met[0] if met else cut.stack[0]).statement
        return next(s for s in start.block if not (s.contains(switch) or _is_docstring(s)))
    return cut.stack[0].statements[-1]


def _is_docstring(statement: Site) -> bool:
    return isinstance(statement.node, ast.Expr) and isinstance(statement.node.value, ast.Constant)


def _under_header(scene: Scene, header: Site) -> Iterator[Proposal]:
    owner = header.statement
    cuts = [c for top in suspects(scene) if kind_of(top) == "grad off" for c in top.chain]
    cuts = sorted((c for c in cuts if c.kind == "grad off"), key=lambda c: c.moment)
    conditional = syntax.called(header.node) == "set_grad_enabled"
    conditional &= not syntax.has_flag(header, False)
    if any(owner.contains(site) for site in scene.failure.stack):
        spans = [met for c in cuts if (met := syntax.meeting(c.stack, scene.failure.stack))]
        if isinstance(owner.node, ast.FunctionDef) and _only_differentiates(scene, owner):
            yield _undecorated(header, [])
        if spans and spans[0][0].line <= spans[0][1].line:
            enable, imports = spelled(scene.sources, spans[0][0], "torch.enable_grad")
            edits = [changes.wrap(spans[0][0], f"with {enable}():", spans[0][1]), *imports]
            edits.append(changes.replace(header, header.code.replace("inference_mode", "no_grad")))
            title = "enable gradients for this forward and backward pass"
            yield Proposal(title, edits, RECONNECTED, guess=conditional)
        return
    others = _other_callers(scene, cuts, header)
    if isinstance(owner.node, ast.FunctionDef):
        yield _undecorated(header, others)
        return
    body = [owner.at(node) for node in owner.node.body]
    running = [s for s in body if any(s.contains(site) for c in cuts for site in c.stack)]
    options = [(running, "Every layer that ran there is trained.")]
    if len(running) > 1 and syntax.stores(running[-2].node) & syntax.loads(running[-1].node):
        head_only = running[-1:], f"{running[-2].quoted} stays under `no_grad`, and is not trained."
        options.insert(0 if owner.is_in("forward") else 1, head_only)
    for first, caveat in options:
        edits = _moved_out(owner, body, first)
        title = f"run {first[0].quoted} with gradients"
        caveat = caveat if len(options) > 1 else ""
        yield Proposal(
            title, [*edits, *others], RECONNECTED, caveat, intent=caveat, guess=conditional
        )


def _only_differentiates(scene: Scene, function: Site) -> bool:
    """Whether no layer runs after its backward, as one does in an evaluation under attack."""
    raised = scene.failure.stack[-1]
    is_own = raised.function is function.node
    return is_own and not any(runs_a_layer(scene, each) for each in following(raised))


def _undecorated(decorator: Site, others: list[Change]) -> Proposal:
    starts, line = decorator.source.line_starts, decorator.line
    removal = Change(decorator.source, starts[line - 1], starts[line], "")
    title = f"let `{decorator.statement.node.name}` build a graph"
    return Proposal(title, [removal, *others], RECONNECTED)


def _moved_out(block: Site, body: list[Site], first: list[Site]) -> list[Change]:
    moved: list[Site] = []
    for statement in body:
        made = {name for each in moved for name in syntax.stores(each.node)}
        returns = isinstance(statement.node, ast.Return)
        if statement in first or syntax.loads(statement.node) & made or (moved and returns):
            moved.append(statement)
    text = "\n".join(map(changes.text_of, moved))
    kept = (item for item in block.node.items if syntax.called(item.context_expr) not in MODES)
    ends = ((item.context_expr, item.optional_vars) for item in kept)  # such as autocast
    if others := [" as ".join(block.at(n).code for n in pair if n) for pair in ends]:
        unit = changes.indent_unit(block.source)
        text = f"with {', '.join(others)}:\n{indent(text, unit)}"
    if moved == body:
        return [changes.replace(block, text.replace("\n", "\n" + changes.indent_of(block)))]
    return [*map(changes.delete, moved), changes.insert_after(block, text)]


def _other_callers(scene: Scene, cuts: list[Cut], header: Site) -> list[Change]:
    """Those who count on a helper to build no graph still get none."""
    owner = header.statement
    function = owner.node if isinstance(owner.node, ast.FunctionDef) else header.function
    if function is None or function.name == "forward":
        return []
    training = {site.statement for cut in cuts for site in cut.stack}
    calls = (call for call in callers(scene, header.at(function)) if not modes_around(call))
    statements = dict.fromkeys(call.statement for call in calls)
    return [
        changes.wrap(statement, "with torch.no_grad():")
        for statement in statements
        if statement not in training and not hasattr(statement.node, "body")
        if statement.scope in {s.scope for s in training} or statement.function
    ]
