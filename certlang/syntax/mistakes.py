"""Syntax errors in the user's words, with the likely mistake and what to write instead."""

from __future__ import annotations

import re
from difflib import get_close_matches

from certlang.runtime.errors import Malformed, Span
from certlang.syntax.tokens import NEXT_TOKEN, STATEMENT_KEYWORDS, Token
from certlang.values.text import cut

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_LOOP_HINT = (
    "write a comprehension, such as {f(x) for x in X if p(x)}, "
    "or carry a value along with reduce(lambda total, x: total + x, X, 0)"
)
IMPORT_HINT = "product, combinations, gcd, sqrt and the like are built in: use them by name"

# A statement of Python at the start of the line: code, message and hint.
_STATEMENTS = {
    r"(for|while)\b": ("loop-statement", "there are no loop statements", _LOOP_HINT),
    r"(if|elif|else)\b[^\n]*:|if\b.*(\bthen\b|\)\s*\{|\w\s*=[^=])": (
        "if-statement",
        "there are no `if` statements",
        "write `a if condition else b`; in a def, `return a if condition else b`",
    ),
    r"import\s+\w|from\s+[\w.]+\s+import\b": ("import", "nothing can be imported", IMPORT_HINT),
    r"def\s+\w+\([^()\n]*\w\s*:": ("syntax", "there are no type annotations", "leave them out"),
    r"def\s+\w+\s*\([^\n:]*\)\s*=(?!=)": (
        "syntax",
        "a `def` takes a colon and `return`, and no `=`",
        "write `f(x) = e`, or `def f(x): return e`",
    ),
    r"(problem|answer|expect)\s*:": ("syntax", "no colon follows this word", "leave it out"),
    r"\w+\(\w+\s*=[^()]*\)\s*$": ("syntax", "this is no statement", "put `problem` in front"),
    r"//|/\*": ("syntax", "this is no comment", "start one with #"),
    r"print\s*\(": ("syntax", "there is no `print`", "give the result with `answer ...`"),
    r"assert\b": ("syntax", "there is no `assert`", "claim the objective with `expect ...`"),
    r"\w+\s*(\*\*|//|<<|>>|[-+*/%|&^])=": (
        "assignment",
        "values never change, so there is no `+=` or the like",
        "bind the name again, as in `x = x + 1`",
    ),
    r"\w+(\[[^\n=]*\]\s*=(?!=)|\.(append|add|extend|update|remove|sort|pop)\()": (
        "assignment",
        "values never change",
        "build the whole value with a comprehension, or a new one with `S | {x}` or `L + [x]`",
    ),
}
_SPELLINGS = {
    "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}": "-",
    "\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}": "*",
    "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}": '"',
    "\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{UNION}": "|",
    "\N{FULLWIDTH COMMA}": ",",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "∈": "in",
    "∉": "not in",
    "∩": "&",
    "…": "..",
    "√": "sqrt(...)",
    "!": "not x, a != b or factorial(n)",
    "?": "a if condition else b",
}
_OPENINGS = {
    **dict.fromkeys(("let", "var", "const"), "leave it out: `name = ...` binds a name"),
    **dict.fromkeys(("function", "fun", "fn"), "write `f(x) = ...`"),
    **dict.fromkeys(("result", "output"), "give the result with `answer ...`"),
}
_OPERATORS = {
    "mod": "write `%`",
    "div": "write `//`",
    "xor": "write xor(a, b)",
    "union": "write `|`",
    "cup": "write `|`",
    "times": "write `*`",
    "x": "for a product, write `*`",
    "where": "write `if`",
    "to": "a..b is the integers from a to b",
    "then": "write `a if condition else b`",
}
# What is written around the stray token, as (just before it, from it on): code, message, hint.
_NEARBY = {
    (r"(?<![\w.])0", r"[0-9]"): (
        "leading-zero",
        "a number cannot start with 0",
        'put a word in quotes, as in "0012", or many in words("0012 0120")',
    ),
    (r"\b(math|np|numpy|sympy)\.\w+\s*", r"(?!\()"): (
        "attribute",
        "there are no modules",
        "pi, sqrt, gcd and the like are built in: use them by name",
    ),
    (r"\.\s*\w+\s*", r"(?!\()"): (
        "attribute",
        "there are no attributes",
        "`x.f(a)` means `f(x, a)`, and needs its brackets",
    ),
    (r"\b[0-9]+", r"[^\W\d]"): ("syntax", "an operator is missing", "write 2*x for 2x"),
    (r"\b[0-9]+[^\W\d]\w*\s*", r""): ("syntax", "an operator is missing", "write 2*x for 2x"),
    (r"\bf", r"['\"]"): ("syntax", "there are no f-strings", "join strings with + and str(x)"),
    (r"", r"\.\.\."): ("syntax", "`...` is not filled in", "a..b is the integers from a to b"),
    (r"\b[0-9]+\.", r"(?![\w.])"): ("syntax", "a number cannot end with a point", "leave it out"),
    (r"\bexpect\s*", r"[<>=!]"): (
        "syntax",
        "`expect` takes `>=`, `<=` or no sign",
        "write expect >= 9",
    ),
    (r"\)\s*", r"=(?!=)"): (
        "syntax",
        "this cannot be bound",
        "a statement starts with a name: write `a, b = ...` or `f(x, y) = ...`; compare with `==`",
    ),
    (r"", r":="): ("syntax", "there is no `:=`", "bind with `=`, or with `for y in [value]`"),
    (r"&", r"&"): ("syntax", "there is no `&&`", "write `and`"),
    (r"\|", r"\|"): ("syntax", "there is no `||`", "write `or`"),
    (r"", r"->"): ("syntax", "there are no type annotations or arrows", "write `f(x) = ...`"),
    (r"", r"```"): ("syntax", "a code fence is no part of a certificate", "remove the ``` lines"),
}


def syntax_error(
    text: str, place: int, expected: set[str], waiting: list[Token], keywords: frozenset[str]
) -> Malformed:
    """The error for the token after `place`. `waiting` are the tokens of unfinished rules."""
    found = NEXT_TOKEN(text, place)
    kind = str(found.lastgroup) if found else "END"
    start, stop = found.span(kind) if found and kind != "END" else (place, place)
    word, span = text[start:stop], Span(text, start, stop)
    brackets: list[Token] = []
    for token in waiting:
        if token.text in _CLOSING:
            brackets.append(token)
        elif token.text in _CLOSING.values():
            brackets.pop()
    bracket = brackets[-1] if brackets else None

    # A statement often goes wrong only at the first word of the next line.
    for inside in (start, max(place - 1, 0)):
        line_start = text.rfind("\n", 0, inside) + 1
        line = text[line_start : line_start + 300].split("\n")[0].rstrip()
        indent = len(line) - len(line.lstrip())
        for pattern, mistake in _STATEMENTS.items():
            is_statement = not brackets or brackets[0].start > line_start
            if is_statement and re.match(pattern, line[indent:]):
                return Malformed(*mistake, Span(text, line_start + indent, line_start + len(line)))
    before = text[max(start - 40, 0) : start]
    for (left, right), mistake in _NEARBY.items():
        near = re.search(f"(?:{left})\\Z", before)
        if near and re.match(right, text[start : start + 3]) and _applies(mistake[0], expected):
            end = place if mistake[0] == "attribute" else stop + text.startswith("...", start)
            if rest := re.match(r"\w*", text[end : end + 80]):
                end += len(rest[0]) if mistake[0] == "leading-zero" else 0
            return Malformed(*mistake, Span(text, start - len(near[0]), end))
    if bracket is None and "'=" in expected and (lone := _lone_name(text, place, keywords)):
        return lone
    if kind == "STRAY":
        return _stray(word, span)
    if bracket is not None:
        closing, opened = _CLOSING[bracket.text], Span(text, bracket.start, bracket.stop)
        starts_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
        if kind == "END" or (word in STATEMENT_KEYWORDS & keywords and starts_line):
            message = f"this `{bracket.text}` is never closed"
            return Malformed("syntax", message, f"add `{closing}`", opened)
        if word in (")", "]", "}") and word != closing:
            message = f"this `{word}` does not match the `{bracket.text}` on line {opened.line}"
            return Malformed("syntax", message, f"close it with `{closing}`", span)
    what = "the text ends too early" if kind == "END" else f"unexpected `{cut(word, 30)}`"
    hint = _hint(word, kind, expected, bracket, waiting, keywords)
    return Malformed("syntax", what, hint, span)


def _applies(code: str, expected: set[str]) -> bool:
    return code != "attribute" or expected == {"'("}


def _lone_name(text: str, place: int, keywords: frozenset[str]) -> Malformed | None:
    """A stray word, which ends at `place`, was read as the start of a binding."""
    found = re.search(r"([^\s;]?)[ \t]*\b([^\W\d]\w{0,29})\Z", text[max(place - 80, 0) : place])
    if found is None or found[2] in keywords or found[1] in (",", "*"):
        return None
    word, span = found[2], Span(text, place - len(found[2]), place)
    if found[1]:
        hint = _OPERATORS.get(word, "an operator may be missing before it")
        return Malformed("syntax", f"unexpected `{word}`", hint, span)
    near = get_close_matches(word.lower(), keywords, 1, 0.75)
    hint = _OPENINGS.get(word) or (f"did you mean `{near[0]}`?" if near else "")
    return Malformed("syntax", f"no statement starts with `{word}`", hint, span) if hint else None


def _stray(character: str, span: Span) -> Malformed:
    if character in "\"'":
        hint = 'close it on the same line, or use """ for text of many lines'
        return Malformed("syntax", "this string is never closed", hint, span)
    spelling = next((new for old, new in _SPELLINGS.items() if character in old), None)
    shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
    message = f"the character {shown} is no part of the language"
    return Malformed("syntax", message, spelling and f"write {spelling}", span)


def _hint(
    word: str,
    kind: str,
    expected: set[str],
    bracket: Token | None,
    waiting: list[Token],
    keywords: frozenset[str],
) -> str:
    open_words = [token.text for token in waiting if not bracket or token.start > bracket.start]
    if word in _OPERATORS and "INT" not in expected:
        return _OPERATORS[word]
    if bracket is not None and bracket.text == "{" and word == "}" and "':" in expected:
        return "write a set as {f(x) for x in X if condition}, and a dict as {key: value, ...}"
    if word == "for":
        return "put a comprehension in brackets of its own, and a tuple in it too: [(x, y) for ...]"
    if word == "," and "for" in open_words and "INT" not in expected:
        return "each loop has its own `for`, with no comma: for x in X for y in Y"
    if word == "else" and "for" in open_words:
        return (
            "a choice goes before the `for`, as in [a if c else b for x in X]; a filter has no else"
        )
    if word == "return":
        return "`return` ends a def; give the result of a certificate with `answer ...`"
    if word == "answer" and "INT" in expected:
        return "a value is missing before it; to use the answer, bind it to a name first"
    if word == "=" and (bracket or open_words):
        return "compare with `==`; only a name can be bound with `=`"
    if word in (")", "]", "}") and bracket is None and "INT" not in expected:
        return "no bracket is open here"
    if "INT" in expected:
        return "a value should come here"
    if word in keywords and expected <= {"NAME", "name", "'*", "'(", "'["}:
        return f"`{word}` is a keyword: choose another name"
    if "if" in open_words and "else" not in open_words and "for" not in open_words:
        return "`a if condition` needs its `else b`"
    if bracket is not None and bracket.text == "{" and word == "in":
        return "write a set as {x for x in X if condition}"
    if bracket is not None:
        missing = "a comma or an operator" if kind != "SYMBOL" else f"`{_CLOSING[bracket.text]}`"
        return f"{missing} may be missing before it"
    if "def" in open_words and "return" not in open_words:
        return "a def holds bindings, and ends with `return ...`"
    if "'def" in expected and "'+" in expected and kind != "NAME":
        return "an operator or a comma may be missing before it"
    if "'=" in expected or word in ("[", "{"):
        return "a value cannot stand alone: bind it with `name = ...`, or give it with `answer ...`"
    return "a statement is `name = ...`, `f(x) = ...`, `problem ...`, `answer ...` or `expect ...`"
