"""One conversation about one problem. Each step follows from the messages, so it can resume."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from anyio import to_thread
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageUser,
    Model,
    ModelOutput,
    execute_tools,
)
from inspect_ai.tool import ToolDef

from certlang.models.cases import Case
from certlang.models.grading import Graded, feedback
from certlang.models.prices import Price, priced
from certlang.models.prompts import prompt_for
from certlang.models.replies.messages import CODE_TOOL
from certlang.models.results import Options, judge_isolated
from certlang.models.run.code import definitions, fenced_code, run_code
from certlang.models.run.config import Conversation
from certlang.models.run.endings import turn_of
from certlang.models.run.opening import CHECK_TOOL, tool_names
from certlang.models.turns import Row, totals

_SPARE_TURNS = 3  # for a model that calls tools which it has used up, or which do not exist
_USED_UP = "This tool is used up. Give your final answer."
_LAST = "That was your last use of this tool."


def as_rows(messages: list[ChatMessage]) -> list[Row]:
    return [message.model_dump(mode="json", exclude_none=True) for message in messages]


class Attempt:
    def __init__(
        self, case: Case, settings: Conversation, messages: list[ChatMessage], price: Price | None
    ) -> None:
        self.case = case
        self.settings = settings
        self.messages = messages
        self.price = price
        self.output: ModelOutput | None = None
        self._programs = [m["code"] for m in self._marks(CODE_TOOL) if "code" in m]
        self._checks = len(self._marks(CHECK_TOOL))
        self._mark: Row = {}  # what the tool that has just run adds to its message

    async def carry_on(self, model: Model, save: Callable[[], None]) -> None:
        """Go on to the end, and save after each message."""
        settings = self.settings
        most = settings.checks + settings.code.runs + settings.feedback.rounds + _SPARE_TURNS
        while not (settings.code.stop_at_timeout and self._has_timed_out()):
            last = self.messages[-1]
            if not isinstance(last, ChatMessageAssistant):
                await self._ask(model)
            elif sum(message.role == "assistant" for message in self.messages) >= most:
                return
            elif last.tool_calls:
                await self._call_tools(last)
            elif not await self._run_fences(last) and not await self._send_feedback(last):
                return
            save()

    def _marks(self, purpose: str) -> list[Row]:
        marks = (message.metadata or {} for message in self.messages)
        return [mark for mark in marks if mark.get("purpose") == purpose]

    def _has_timed_out(self) -> bool:
        return any(mark.get("timed_out") for mark in self._marks(CODE_TOOL))

    async def _ask(self, model: Model) -> None:
        output = await model.generate(self.messages, self._tools())
        turn = turn_of(output)
        if self.price and "output_tokens" in turn:
            turn |= priced(turn, self.price)
        output.message.metadata = (output.message.metadata or {}) | turn
        self.messages.append(output.message)
        self.output = output

    def _tools(self) -> list[ToolDef]:
        async def check(answer: str) -> str:
            self._checks += 1
            self._mark = {"purpose": CHECK_TOOL}
            if self._checks > self.settings.checks:
                return _USED_UP
            text = feedback((await self._judge(answer, {})).verdict)
            return f"{text}\n{_LAST}" if self._checks == self.settings.checks else text

        async def python(code: str) -> str:
            return await self._run(code)

        tools = []
        if self.settings.checks:
            about = {"answer": "The answer, written just as it would be in your final reply."}
            tools.append(ToolDef(check, CHECK_TOOL, "Judge an answer to the problem.", about))
        if self.settings.code.runs and self.settings.code.via == "tool":
            about = {"code": "A program that prints what you want to see."}
            tools.append(ToolDef(python, CODE_TOOL, "Run Python in a sandbox.", about))
        return tools

    async def _call_tools(self, message: ChatMessageAssistant) -> None:
        """All results are added at once: a provider refuses a call that has no result."""
        results = []
        for call in message.tool_calls or ():
            self._mark = {}
            alone = message.model_copy(update={"tool_calls": [call]})
            for result in (await execute_tools([alone], self._tools())).messages:
                result.metadata = (result.metadata or {}) | self._mark
                results.append(result)
        self.messages += results

    async def _run(self, code: str) -> str:
        settings = self.settings.code
        if len(self._programs) >= settings.runs:
            return _USED_UP
        output = await run_code(definitions(self._programs) + code, settings)
        self._programs.append(code)
        self._mark = {"purpose": CODE_TOOL, "code": code, "timed_out": output.timed_out}
        return f"{output.text}\n{_LAST}" if len(self._programs) == settings.runs else output.text

    async def _run_fences(self, message: ChatMessageAssistant) -> bool:
        settings = self.settings.code
        may_run = settings.via == "fences" and len(self._programs) < settings.runs
        code = fenced_code(message.text) if may_run else ""
        if code.strip():
            output = await self._run(code)
            self.messages.append(ChatMessageUser(content=output, metadata=self._mark))
        return bool(code.strip())

    async def _send_feedback(self, message: ChatMessageAssistant) -> bool:
        settings = self.settings.feedback
        if len(self._marks("feedback")) >= settings.rounds or not message.text.strip():
            return False
        rows = as_rows(self.messages)
        graded = await self._judge(rows, totals(rows))
        verdict = graded.verdict
        is_unreadable = verdict.status == "malformed" and not graded.was_read
        is_wanted = settings.on_unreadable if is_unreadable else settings.on_wrong
        if verdict.valid or verdict.code == "family-fault" or not is_wanted:
            return False
        style = self.settings.style
        instructions = prompt_for(self.case.problem, style, self.settings.terms).instructions
        if style == "certificate":  # the card need not be sent twice
            instructions = instructions.rpartition("\n\n")[2]
        text = f"{settings.template.replace('{reason}', feedback(verdict))}\n\n{instructions}"
        self.messages.append(ChatMessageUser(content=text, metadata={"purpose": "feedback"}))
        return True

    async def _judge(self, reply: Any, used: Row) -> Graded:
        settings = self.settings
        row = {**used, "tools": tool_names(settings), **settings.terms.columns()}
        asked = reply, self.case, settings.style, row, Options(settings.budget)
        return (await to_thread.run_sync(judge_isolated, *asked))[0]
