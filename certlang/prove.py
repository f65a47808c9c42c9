"""From a claim to a verdict: a rule if one applies and is the cheaper way, else expansion."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from certlang.problems.family import Claim, Expectation, Family, Rule
from certlang.problems.verdict import Proof, Refutation, Verdict
from certlang.runtime.budget import Budget, charge, current
from certlang.runtime.errors import FamilyFault, Malformed, Stop, Undecided
from certlang.values.form import Disagreement, Form, Kind
from certlang.values.text import printing_steps, show
from certlang.values.types import Irrational, kind_of

# Below this, the choice costs more than it saves, and a rule's proof is the better one to read.
_ALWAYS_WORTH_TRYING = 50_000_000
STOPS = (Stop, FamilyFault, RecursionError, MemoryError)
_PROOF_LEVELS = 100  # JSON and pickle recurse, and cannot take a much deeper tree
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
}


class Prover:
    """Decides each form once for each problem."""

    def __init__(self, rules: bool = True) -> None:
        self.use_rules = rules
        self.memo: dict[Hashable, Any] = {}
        self._decided: dict[tuple[Family, Form], Proof | Refutation] = {}

    def prove(self, family: Family, form: Form) -> Proof | Refutation:
        if (family, form) not in self._decided:
            budget = current()
            before = budget.spent
            outcome = self._decide(family, form)
            if isinstance(outcome, Proof):
                _audit(family, form, outcome)
                outcome.name = outcome.name or form.name
                outcome.steps = budget.spent - before
            self._decided[family, form] = outcome
        return self._decided[family, form]

    def _decide(self, family: Family, form: Form) -> Proof | Refutation:
        too_costly = None
        for rule in family.rules(form) if self.use_rules else ():
            try:
                outcome = self._try(rule, family, form)
            except Undecided as stop:
                if stop.code == "clock":
                    raise
                too_costly = too_costly or stop
                continue
            if outcome is not None:
                return outcome
        try:
            return family.test(form)
        except Undecided:
            if too_costly is None or _expansion_cost(family, form) <= current().left:
                raise
        raise too_costly

    def _try(self, rule: Rule, family: Family, form: Form) -> Proof | Refutation | None:
        """Run a rule for no longer than expansion would take, if expansion is within reach."""
        budget = current()
        expansion = _expansion_cost(family, form)
        if 2 * expansion > budget.left:
            return rule(family, form, self)
        with budget.capped(min(max(expansion, _ALWAYS_WORTH_TRYING), budget.left - expansion)):
            return rule(family, form, self)


def _audit(family: Family, form: Form, proof: Proof) -> None:
    """The object that was tested must be the one that is counted, and lie in the right space."""
    if proof.size is not None and proof.size != family.size(form):
        sizes = f"{show(proof.size)} members of {form.kind} that has {show(family.size(form))}"
        raise Disagreement(f"the rule `{proof.rule}` tested {sizes}")
    space = family.space()
    if space is None or form.member_kind is not Kind.POINTS or not (outline := form.outline()):
        return
    width, fields = outline
    for field in fields:
        if width != space.width or (field and (field.order, field.degree) != (space.order, 1)):
            raise Disagreement(f"the rule `{proof.rule}` took points of {outline} for {space}")


def _expansion_cost(family: Family, form: Form) -> int:
    try:
        return family.cost(form)
    except Undecided:
        return current().left + 1


def judge(read: Callable[[], Claim], budget: Budget, rules: bool = True) -> Verdict:
    """Read a claim and decide it, both within the budget. Bad input is a verdict."""
    claim = form = None
    try:
        with budget:
            claim = read()
            form = claim.problem.accept(claim.answer)
            verdict = _decide_claim(claim, form, rules)
    except STOPS as error:
        stop = as_stop(error)
        verdict = Verdict.from_stop(stop, str(claim.problem) if claim else stop.problem)
        if claim is not None:
            verdict.span = stop.span or claim.span
    if claim is not None:
        verdict.family, verdict.form = claim.problem, form
        verdict.notes = claim.notes + verdict.notes
    verdict.steps = budget.spent
    return verdict


def as_stop(error: Stop | FamilyFault | RecursionError | MemoryError) -> Stop:
    """One of STOPS as the user hears of it. Python's own limits are limits of the check too."""
    if isinstance(error, FamilyFault):
        message = f"fault in the family file {error.path}: {error}"
        hint = "this says nothing about the answer; correct the family file"
        fault = Malformed(error.code, message, hint, error.span)
        fault.path = error.path if error.span else None
        return fault
    if isinstance(error, RecursionError):
        return Undecided("depth", "the answer is nested too deeply", "flatten it")
    if isinstance(error, MemoryError):
        return Undecided("memory", "the machine ran out of memory", "lower --memory to stop sooner")
    return error


def _decide_claim(claim: Claim, form: Form, rules: bool) -> Verdict:
    prover = Prover(rules)
    for part, problem, piece in claim.lemmas:
        if isinstance(outcome := prover.prove(problem, piece), Refutation):
            raise replace(outcome, message=f"in {part}, {outcome.message}").error()
    outcome = prover.prove(claim.problem, form)
    if isinstance(outcome, Refutation):
        raise outcome.error()
    objective = claim.problem.objective(form)
    charge(printing_steps(objective), "writing out the objective")
    for expectation in claim.expectations:
        _hold_to(expectation, objective)
    _cut_short(outcome, _PROOF_LEVELS, set())
    notes = (outcome.caveat,) if outcome.caveat else ()
    message = outcome.caveat or ""
    return Verdict("valid", str(claim.problem), objective, message, proof=outcome, notes=notes)


def _cut_short(proof: Proof, levels: int, seen: set[Proof]) -> None:
    if proof.premises and proof not in seen:
        seen.add(proof)
        if levels == 1:
            proof.summary += "; its premises were proved, and lie too deep to be shown"
            proof.premises = ()
        for premise in proof.premises:
            _cut_short(premise, levels - 1, seen)


def _hold_to(expectation: Expectation, objective: Any) -> None:
    relation, expected, span = expectation
    if objective is None:
        raise Malformed("no-objective", "this problem has no objective to expect", span=span)
    if not isinstance(expected, (int, Fraction, Irrational)):
        message = f"`expect` needs a number, but found {kind_of(expected)}"
        raise Malformed("wrong-type", message, span=span)
    if not _RELATIONS[relation](objective, expected):
        from certlang.algebra.decimals import decimal_text
        from certlang.problems.digits import quoted

        charge(printing_steps(expected), "writing out the expected value")
        are_whole = isinstance(objective, int) and isinstance(expected, int)
        found, stated = (
            show(x, 200) if isinstance(x, int) else quoted(x, 17) for x in (objective, expected)
        )
        miss = "" if are_whole else f", a miss by {decimal_text(abs(objective - expected), 3)}"
        wanted = {"==": "", ">=": "at least ", "<=": "at most "}[relation] + stated
        raise Refutation(
            "expect",
            f"the objective is {found}, but {wanted} was expected{miss}",
            facts={"objective": objective, "relation": relation, "expected": expected},
            hint="the construction itself is valid: correct or remove the `expect`",
        ).error(span)
