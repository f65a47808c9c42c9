"""Separates what a model said from what it only thought, by the markers of the open models."""

from __future__ import annotations

import re

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed

_TAG = r"(?:[a-z]{1,12}[:_])?(?i:think|thinking|thought|reasoning|scratchpad)"
# The pattern that opens the reasoning, and the one that closes it.
_MARKERS = (
    (rf"<{_TAG}>", rf"</{_TAG}>"),  # DeepSeek, Qwen, GLM, Seed, EXAONE, and many more
    (r"\[THINK\]", r"\[/THINK\]"),  # Magistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThoughts
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    (r"<\|im_start\|>think\b", r"<\|im_start\|>answer\b"),  # s1
    (r"<\|channel>thought\b", r"<channel\|>"),  # Gemma
    (r"Here(?: is|'s) my thought process:", r"Here(?: is|'s) my response:"),  # Granite
    ("Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel
    (r"\AThinking\.\.\.\n", r"\.\.\.done thinking\."),  # as `ollama run` prints any model
    # gpt-oss, with its special tokens and as it is decoded without them
    (r"<\|channel\|>(?:analysis|commentary)\b", r"<\|channel\|>final[^\n]{0,40}?<\|message\|>"),
    (r"\Aanalysis(?=[A-Z])", "assistantfinal"),
)
_OPENS = "|".join(opening for opening, _ in _MARKERS)
_CLOSES = "|".join(closing for _, closing in _MARKERS)
_MARK = re.compile(f"(?=[<\\[◁HaT.])(?:(?P<opens>{_OPENS})|{_CLOSES})")
_LEFT_OPEN = re.compile(rf"(?:{_OPENS})\s*+\Z")
_SPECIAL_TOKEN = re.compile(
    r"(?=[<\[])(?:<[|\uff5c](?!(?:begin|end)_of_box)[\w▁]{3,40}[|\uff5c]>|<turn\|>|\[e~\["
    r"|</?(?:s|eos|pad|end_of_turn|seed:eos)>|\[\|endofturn\|\]|\[END FINAL RESPONSE\])"
)
# The end of a turn, or the start of a user's. gpt-oss and s1 also end their reasoning this way.
_END_OF_TURN = re.compile(
    r"<\|(?:endoftext|end_of_text|eot_id|eot|return|END_OF_TURN_TOKEN|assistant_end|user"
    r"|im_end(?!\|>\s*+<\|im_start\|>answer)|end(?!\|>\s*+<\|(?:start\|>assistant|channel)))\|>"
    r"|<\uff5c(?:end▁of▁sentence|User)\uff5c>|<(?:/s|eos|end_of_turn|seed:eos|turn\|)>"
    r"|<\|im_start\|>user|\[e~\[|\[\|endofturn\|\]"
)
_OWN_TURN = re.compile(
    r"(?:<\|im_start\|>|<\|start\|>|<\|start_header_id\|>)assistant|<\|assistant\|>"
    r"|<\uff5cAssistant\uff5c>|(?:<start_of_turn>|<\|turn>)model"
)
_STARTS_WITH_THE_PROMPT = re.compile(r"(?:\s*+<[^<>\s]{1,30}+>)++(?:(?<=user\|>)|system|user)")
_CALLS_A_TOOL = re.compile(r"(?:tool_call>|call▁end\uff5c>|calls▁end\uff5c>)\s*+\Z")
_INVENTED_TURN = re.compile(r"\n(?:Human|User):")
_ENDS_IN_ANSWER_TAGS = re.compile(r"<answer>(?:(?!<answer>).)*</answer>\s*+\Z", re.DOTALL)


def spoken(reply: str) -> str:
    """The last thing that was said outside the reasoning, without the model's special tokens.

    Reasoning that was closed stands in for it, if nothing else was said.
    """
    reply = _own_turn(reply)
    said, thought, place, is_thinking = "", "", 0, False
    for mark in _MARK.finditer(reply):
        if mark["opens"] and (is_thinking or _is_only_named(reply, mark)):
            continue
        if (part := _without_tokens(reply[place : mark.start()])).strip():
            # A chat template may open the reasoning, so whatever a mark closes was thought.
            said, thought = (part, thought) if mark["opens"] else (said, part)
        place, is_thinking = mark.end(), bool(mark["opens"])
    last = _without_tokens(reply[place:])
    if not is_thinking:
        return _before_invented_turns(next((it for it in (last, said) if it.strip()), thought))
    if answer := _ENDS_IN_ANSWER_TAGS.match(last, max(last.rfind("<answer>"), 0)):
        return answer[0]
    raise Malformed("cut-off", "the reply ends inside its reasoning, and so gives no answer")


def opening_left_by(prompt: str) -> str:
    """The marker with which a prompt starts the model's reasoning, if it does."""
    found = _LEFT_OPEN.search(prompt, max(len(prompt) - 100, 0))
    return found[0] if found else ""


def _own_turn(reply: str) -> str:
    """The first turn of the model that is no call of a tool. What follows its end is invented."""
    if "<" not in reply and "[e~[" not in reply and "[|" not in reply:
        return reply
    turn = _OWN_TURN.search(reply) if _STARTS_WITH_THE_PROMPT.match(reply) else None
    start = turn.end() if turn else 0
    struck = reply.find("<s>", 1)  # HTML, where it is not the first token
    for end in _END_OF_TURN.finditer(reply, start):
        charge(3000, "looking for the answer")
        is_html = end[0] == "</s>" and 0 < struck < end.start()
        if end.start() < start or is_html or _is_only_named(reply, end):
            continue
        if _CALLS_A_TOOL.search(reply, max(end.start() - 40, 0), end.start()):
            if (turn := _OWN_TURN.search(reply, end.end())) is None:
                return reply[start : end.start()]
            start = turn.end()
        elif _without_tokens(said := reply[start : end.start()]).strip():
            return said
        else:
            start = end.end()
    return reply[start:]


def _before_invented_turns(text: str) -> str:
    """A base model may go on to write both sides of a conversation."""
    turn = _INVENTED_TURN.search(text) if "\nAssistant:" in text else None
    return text[: turn.start()] if turn and text[: turn.start()].strip() else text


def _is_only_named(reply: str, mark: re.Match[str]) -> bool:
    """As in "no <think> tags are needed"."""
    before = reply[max(mark.start() - 2, 0) : mark.start()]
    is_in_a_sentence = before[:1].isalpha() and before.endswith(" ")
    return before.endswith("`") or (is_in_a_sentence and reply.startswith((*" ,.",), mark.end()))


def _without_tokens(text: str) -> str:
    return _SPECIAL_TOKEN.sub("\n", text)
