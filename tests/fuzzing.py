"""Random text: derived from a grammar, filled in from patterns, or mutated."""

import re

from certlang.interpreter import builtins
from certlang.syntax.tables import reference_parser
from certlang.syntax.tokens import TABLES

STRAYS = [*TABLES["words"], *"\"'\\#\0\ufeff\u2212$", '"""', "0", "-1", "007", "9" * 30]


class Sentences:
    """Random derivations in a Lark grammar. `words` spells the terminals that are not literal."""

    def __init__(self, random, parser, words, plainness):
        self.random, self.plainness = random, plainness
        self.words = {t.name: [t.pattern.value] for t in parser.terminals} | words
        self.rules, self.heights = {}, dict.fromkeys(self.words, 0)
        for rule in parser.rules:
            self.rules.setdefault(rule.origin.name, []).append([s.name for s in rule.expansion])
        for _ in range(30):
            self.heights.update({n: min(map(self.height, r)) for n, r in self.rules.items()})

    def height(self, symbols):
        return 1 + max((self.heights.get(symbol, 99) for symbol in symbols), default=0)

    def derive(self, symbol, room):
        if symbol not in self.rules:
            return self.random.choice(self.words[symbol])
        options = self.rules[symbol]
        plainness = 0.2 if symbol in ("atom", "postfix", "clause") else self.plainness
        if room < 0 or self.random.random() < plainness:
            options = [min(options, key=self.height)]
        chosen = self.random.choice(options)
        return " ".join(self.derive(part, room - (len(chosen) > 1)) for part in chosen)


def language_sentences(random, names):
    words = {"INT": [*"0127", "0x10", "1e3"], "FRACTION": [".5"], "STRING": ['"01"', "''"]}
    words.update(NAME=names * 3 + builtins.names(), _SKIP=["# a comment\n"])
    return Sentences(random, reference_parser(), words, 0.88)


def filled(pattern, patterns, random, depth=0):
    """Each `$name` becomes one of `patterns[name]`, whose first three must lead to an end."""

    def choose(match):
        options = patterns[match[1]].split("; ")
        return filled(
            random.choice(options[: 3 if depth > 4 else None]), patterns, random, depth + 1
        )

    return re.sub(r"\$([a-z]+)", choose, pattern)


def mutated(text, random, strays=STRAYS):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(random.randint(1, 3)):
        place = random.randrange(len(pieces) or 1)
        new = random.choice(["", random.choice(pieces or [""]), random.choice(strays)])
        pieces[place : place + random.randint(0, 2)] = [new]
    return "".join(pieces)
