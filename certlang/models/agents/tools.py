"""What an agent may ask. Each method is a tool, and its docstring is what the agent is told.

They take text and give plain data. None reads a file, or takes the name of one.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from certlang.calculator import calculate
from certlang.interpreter.builtins.catalogue import describe
from certlang.interpreter.context import context
from certlang.models import card as cards
from certlang.models.catalogue import family_rows
from certlang.models.grading import feedback, grade_in_full
from certlang.models.replies.choosing import last_answer
from certlang.models.replies.values import claim_of
from certlang.models.terms import Borrowed, Terms
from certlang.problems.family import Claim
from certlang.problems.verdict import Verdict
from certlang.repairs.search import repaired
from certlang.request import find_problem
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

NAMES = ("list_problems", "statement", "card", "explain", "evaluate", "check", "repair")
_LONGEST_VALUE = 20_000
_AS_CODE = "to have an expression evaluated, start it with `answer`"


@dataclass(frozen=True)
class Tools:
    terms: Terms
    memory: int

    def _budget(self) -> Budget:
        return Budget(self.terms.seconds, self.memory)

    def list_problems(self, pattern: str = "", tag: str = "") -> dict[str, Any]:
        """List the families of problems, with their parameters.

        `pattern` is a regular expression for their names, and `tag` is one such as "geometry".
        """
        rows = family_rows(pattern, [tag] if tag else [], None)
        return {"families": [{key: row[key] for key in ("id", "params", "tags")} for row in rows]}

    def statement(self, problem: str) -> dict[str, Any]:
        """State a problem such as "capset(d=8)" or "sidon(n=100)", and the type of its answer."""
        with self._budget():
            found = find_problem(problem)
            return {
                "problem": found.in_full(),
                "statement": found.statement(),
                "answer": found.answer_type.describe_certified(),
                "sense": found.sense,
            }

    def card(self, problem: str = "") -> str:
        """Describe the language of certificates, with the forms that help on a problem if one is
        named. Read this before writing a certificate."""
        with self._budget():
            if problem:
                return cards.card(find_problem(problem), self.terms)
            return cards.core(self.terms.seconds)

    def explain(self, name: str) -> str:
        """Describe one function of the language, such as "orbit" or "GF", with examples."""
        if (entry := describe(name)) is None:
            raise Malformed("unknown-name", f"the language has nothing called `{cut(name)}`")
        examples = (f"{expression}  #=> {value}" for expression, value in entry.examples)
        return "\n".join([entry.signature, entry.meaning, *examples])

    def evaluate(self, expression: str, problem: str = "") -> str:
        """Give the exact value of an expression, such as "F = GF(9); [int(x^2) for x in F]".

        With a problem, its parameters are names.
        """

        def borrows(name: str) -> None:  # the expression may state the problem itself
            Borrowed(self.terms, context().problem)(name)

        with self._budget():
            return cut(calculate(expression, problem or None, borrows=borrows), _LONGEST_VALUE)

    def check(self, problem: str, answer: Any) -> dict[str, Any]:
        """Judge an answer exactly: a certificate, a JSON list or a \\boxed{...}.

        The status is valid, invalid (with a witness), malformed, or undecided (over the budget).
        """
        if not isinstance(answer, str):
            answer = json.dumps(answer)
            json.loads(answer, parse_float=_refuse_rounded)
        graded = grade_in_full(answer, problem, self.terms, None, self.memory, tolerant=False)
        is_code = graded.found is not None and graded.found.style == "certificate"
        if graded.verdict.status == "malformed" and not (graded.was_read or is_code):
            graded.verdict.hint = "; ".join(filter(None, (graded.verdict.hint, _AS_CODE)))
        used = {"used_greedy": graded.used_greedy, "used_prelude": graded.used_prelude}
        return reported(graded.verdict) | used

    def repair(self, problem: str, answer: Any, within: str = "1e-9") -> dict[str, Any]:
        """Turn an answer that fails only by rounding into a nearby one that is exactly valid.

        No number moves by more than `within`. It gives the new answer, its verdict and the loss.
        """

        text = answer if isinstance(answer, str) else json.dumps(answer)

        def read() -> Claim:
            family = find_problem(problem)
            found = last_answer(text, None, family)
            return claim_of(found, family, Borrowed(self.terms, family), tolerant=False)

        mended = repaired(read, within, self._budget())
        return {"answer": mended.text, **mended.to_json(), **reported(mended.verdict)}


def _refuse_rounded(decimal: str) -> None:
    message = f"{decimal} came as a JSON number, which may have been rounded on its way here"
    raise Malformed("rounded", message, "send an answer that has decimals as one string")


def reported(verdict: Verdict) -> dict[str, Any]:
    """The keys of `check --json`, but for the one that holds a path of this machine."""
    report = {key: value for key, value in verdict.to_json().items() if key != "family"}
    return {"summary": feedback(verdict), **report}
