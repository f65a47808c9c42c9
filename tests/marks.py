"""Certificates that carry their own right verdict, in golden files and in the docs."""

import re

import certlang
from certlang.values.text import number_text

MARK = re.compile(r"#=> *(valid|invalid|malformed|undecided)\b *(.*)")


def assert_marked_verdict(text):
    """`#=> valid 9` gives the status and the objective, `#=> invalid line` the status and code."""
    (status, detail), *others = MARK.findall(text)
    assert not others, "a certificate has one mark"
    verdict = certlang.check(text, budget=2 if status == "undecided" else None)
    assert verdict.status == status, verdict
    if detail.strip():
        assert detail.strip() == (number_text(verdict.objective) if verdict.valid else verdict.code)
