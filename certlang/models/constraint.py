"""The grammar of certificates as llguidance takes it, made from the checker's own Lark source."""

from __future__ import annotations

import json
import re

from certlang import grammar
from certlang.problems.family import Family
from certlang.syntax.tokens import KEYWORDS

_RULE = re.compile(r"^[!?]*(\w+):.*(?:\n +\|.*)*", re.MULTILINE)
# Where no name fits, llguidance would read `inx` as `in x`: so white space must follow these.
_INFIX = re.compile(r'"(and|or|not|in|is|if|else|for|expect)"')
_NAMES = re.compile(r'"[^"\n]*"|/\w+\\s/|->\s*\w+|\w+')


def llguidance_grammar(problem: Family | None = None, fenced: bool = False) -> str:
    """Admits one certificate, with its statements in order and exactly one `answer`.

    With `problem`, it must start with that problem's line. If `fenced`, free text comes first,
    and the certificate stands in a ```cert block.
    """
    source = (grammar.FOLDER / "certlang.lark").read_text(encoding="utf-8")
    rules = {rule[1]: rule[0] for rule in _RULE.finditer(source)}
    # llguidance lexes by context, so it would take a keyword for a name wherever a name fits.
    words = "|".join(sorted(KEYWORDS))
    rules["NAME"] += f" & ~/{words}/"
    first = "problem?" if problem is None else json.dumps(f"problem {problem.in_full()}\n")
    body = f'{first} (_binding | ";")* answer ";"? (expect ";"?)?'
    rules["start"] = f"start: _SKIP? {body} _SKIP?"
    if fenced:
        rules["start"] = f'start: _prose _SKIP? {body} _SKIP? "```"'
        rules["_prose"] = "_prose[lazy]: /(?s:.*)```cert\\n/"
    rules = {name: _INFIX.sub(r"/\1\\s/", rule) for name, rule in rules.items()}
    used = ["start"]
    for name in used:
        mentioned = _NAMES.findall(rules[name]) if not name.isupper() else []
        used += [word for word in dict.fromkeys(mentioned) if word in rules and word not in used]
    return "\n".join([*(rules[name] for name in used), "%ignore _SKIP"]) + "\n"
