"""How an attempt starts: its first messages, and what is stored about it."""

from __future__ import annotations

from certlang.models.cases import Case
from certlang.models.dataset import SOLUTION_LEAD
from certlang.models.prompts import prompt_for, reference_answer
from certlang.models.replies.messages import CODE_TOOL
from certlang.models.run.config import Conversation
from certlang.models.turns import Row

CHECK_TOOL = "check"


def opening(case: Case, settings: Conversation, reworded: str | None = None) -> list[Row]:
    prompt = prompt_for(case.problem, settings.style, settings.terms)
    parts = [prompt._replace(statement=reworded or prompt.statement).text(settings.lead_in)]
    parts.append(_tool_instructions(settings))
    if settings.with_solution:
        parts += [SOLUTION_LEAD, reference_answer(case.problem, settings.style)]
    # The exam's system message forbids any other text, and so tool calls too.
    system = settings.system or (None if tool_names(settings) else prompt.system)
    messages = [("system", system), ("user", "\n\n".join(filter(None, parts)))]
    return [{"role": role, "content": content} for role, content in messages if content]


def about_attempt(case: Case, settings: Conversation, reworded: str | None = None) -> Row:
    return {
        "problem": case.text,
        "variation": case.variation,
        "style": settings.style,
        "tools": tool_names(settings),
        "reworded": reworded,
        **settings.terms.columns(),
    }


def tool_names(settings: Conversation) -> list[str]:
    return [CHECK_TOOL] * bool(settings.checks) + [CODE_TOOL] * bool(settings.code.runs)


def _tool_instructions(settings: Conversation) -> str:
    code, lines = settings.code, []
    if settings.checks:
        lines.append(f"You may try an answer on the `check` tool up to {settings.checks} times.")
    if code.runs:
        how = "with the `python` tool" if code.via == "tool" else "by writing a ```python block"
        lines.append(
            f"You may run Python {how} up to {code.runs} times, for {code.timeout} s each, with "
            "numpy, scipy, sympy and pandas but no network. You are shown what it prints. Imports, "
            "functions and classes are kept from run to run; variables are not."
        )
    return " ".join([*lines, "Your last message must hold the final answer."]) if lines else ""
