"""Judges an account of somebody's work. `check`, `watch`, `test` and the grader all come here."""

from dataclasses import replace
from math import inf

from tilescope.checker.account import Account
from tilescope.checker.answer import judge_answer, remark_on_count
from tilescope.checker.children import first_fault
from tilescope.checker.common_bugs import hidden_bugs
from tilescope.checker.diagnosis import Diagnosis, diagnose_child
from tilescope.checker.findings import Findings
from tilescope.checker.following.task import Task, task_for
from tilescope.checker.order import judge_order
from tilescope.puzzle.parity import solvable
from tilescope.searches.heuristics import find_estimate
from tilescope.searches.options.options import Options
from tilescope.work import Work

_IN_MOVES = {
    "manhattan": "sum(dr+dc)",
    "misplaced": "sum(min(1,dr+dc))",
    "euclidean": "sum(sqrt(dr*dr+dc*dc))",
}
"""These formulas give each heuristic in moves, whatever a move costs."""


def variants_of(method: Options) -> list[Options]:
    """List the ways to mean this method. With tile costs, h may weigh each tile by its cost or not."""
    if method.cost == "unit" or not method.guided or method.heuristic not in _IN_MOVES:
        return [method]
    formula = _IN_MOVES[method.heuristic]
    in_moves = find_estimate(formula)._replace(label=f"{method.estimate.label} in moves", admissible=True)
    return [method, replace(method, heuristic=formula, own_estimate=in_moves)]


def judge(account: Account, method: Options, advise: bool = False) -> Work[Findings]:
    """Judge each part of the work. With `advise`, also tell of the bugs that this board would hide."""
    judged = []
    for variant in variants_of(method):
        task = yield from task_for(account.puzzle, variant)
        findings = yield from _judge_steps(task, account)
        judged.append((findings, task))
        if not findings.slip:
            break
    findings, task = max(judged, key=lambda one: one[0].first_mistake or inf)
    answer = yield from judge_answer(task, account, method, findings.is_stuck)
    findings = replace(
        findings,
        answer=answer,
        verdict="mistake" if answer.ruling == "wrong" else findings.verdict,
        complete=findings.complete and not account.error,
    )
    if not account.steps and not solvable(account.puzzle) and answer.ruling == "right":
        findings = replace(findings, verdict="same", complete=not account.error)  # Parity spares the search.
    if advise and findings.right and findings.complete and solvable(account.puzzle):
        run = findings.matching[0] if findings.matching else findings.options
        findings = replace(findings, hidden_bugs=(yield from hidden_bugs(account.puzzle, run, account.steps)))
    if advise and (remark := (yield from remark_on_count(account, task.options))):
        findings = replace(findings, notes=[*findings.notes, remark])
    return findings


def _judge_steps(task: Task, account: Account) -> Work[Findings]:
    """Judge the order and the children of the steps. The earlier fault is the slip."""
    if not account.steps:
        return Findings(account, task.options)
    findings = yield from judge_order(task, account)
    if fault := first_fault(task, account, findings.slip):
        diagnosis = yield from diagnose_child(task, fault, findings.steps, findings.diagnosis)
        matching = findings.matching if findings.slip else []
        findings = replace(findings, verdict="mistake", slip=fault, diagnosis=diagnosis, matching=matching)
    slip = findings.slip
    # A path that fails as a trace is only a path. Its g may count from 1.
    has_wrong_figure = slip and slip.kind == "figure" and (slip.step > 1 or slip.wrong_name != "g")
    if slip and account.is_path and not has_wrong_figure:
        return replace(
            findings, verdict="unjudged", complete=False, slip=None, diagnosis=Diagnosis(), matching=[]
        )
    return findings
