"""A case with its prompt, as one row of a data set."""

from __future__ import annotations

import json
from typing import Any

from certlang.exam import prompts as exam
from certlang.exam.suite import instances
from certlang.models.cases import Case, family_id
from certlang.models.prompts import prompt_for, reference_answer
from certlang.models.terms import USUAL_TERMS, Terms
from certlang.values.text import jsonable

SOLUTION_LEAD = "Here is a right answer. Reply with it as it stands."
FORMATS = ("text", "chat", "verl", "verifiers")
_NUMBERS = ("reference", "anchor")
_ROWS_THAT_SET_TYPES = 100

Row = dict[str, Any]


def dataset_row(
    case: Case, style: str, with_solution: bool = False, terms: Terms = USUAL_TERMS
) -> Row:
    """An instance of the exam keeps the exam's keys, with its reference."""
    prompt = prompt_for(case.problem, style, terms)
    text = prompt.text()
    if with_solution:
        text += f"\n\n{SOLUTION_LEAD}\n\n{reference_answer(case.problem, style)}"
    if case.text in instances():
        about = exam.case(instances()[case.text])
    else:
        params = jsonable(case.problem.params)
        about = {"family": family_id(case.problem), "params": params, "variation": case.variation}
    about |= terms.columns() if style == "certificate" else {}
    return {"problem": case.text, "style": style, **about, "system": prompt.system, "prompt": text}


def loadable(rows: list[Row]) -> list[Row]:
    """The rows with the same keys and one type in each column, as Arrow and `datasets` need.

    They take a column's type from the start of a file, so a row that is the first to give a column
    a value is moved there.
    """
    keeps_params = all("call_id" in row for row in rows)  # the exam's own are all of one type
    rows = [_typed(row, keeps_params) for row in rows]
    keys = list(dict.fromkeys(key for row in rows for key in row))
    filled = [{key: row.get(key) for key in keys} for row in rows]
    firsts = {next((i for i, row in enumerate(filled) if row[k] is not None), 0) for k in keys}
    late = {index for index in firsts if index >= _ROWS_THAT_SET_TYPES}
    return [filled[i] for i in sorted(range(len(filled)), key=lambda index: index not in late)]


def _typed(row: Row, keeps_params: bool) -> Row:
    """A number becomes a float, which a column can hold, with its exact text beside it."""
    row = dict(row)
    if "params" in row and not keeps_params:
        row["params"] = json.dumps(row["params"], ensure_ascii=False)
    for key in filter(row.__contains__, _NUMBERS):
        row.setdefault(f"{key}_exact", None if row[key] is None else str(row[key]))
        row[key] = as_float(row[key])
    return row


def as_float(number: Any) -> float | None:
    try:
        return None if number is None else float(number)
    except OverflowError:
        return None


def in_format(row: Row, name: str) -> Row:
    """A row in the layout that a trainer reads."""
    if name == "text":
        return row
    about = {key: value for key, value in row.items() if key not in ("system", "prompt")}
    roles = {"system": row.get("system"), "user": row["prompt"]}
    prompt = [{"role": role, "content": text} for role, text in roles.items() if text]
    problem = row.get("problem") or row["call_id"]
    if name == "verl":
        truth = {"style": "rule", "ground_truth": problem}
        return {
            "data_source": "certlang",
            "prompt": prompt,
            "reward_model": truth,
            "extra_info": about,
        }
    if name == "verifiers":
        return {"prompt": prompt, "answer": problem, "info": about}
    return about | {"prompt": prompt}
