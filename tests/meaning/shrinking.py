"""Makes a certificate smaller for as long as it keeps its fault."""

import ast

from meaning.syntax import parse, unparse

_MOST_TRIES = 300


def shrink(text, keeps_fault):
    tried = {text}
    while True:
        untried = (each for each in sorted(set(_smaller(text)), key=_size) if each not in tried)
        for candidate in untried:
            if len(tried) > _MOST_TRIES or _size(candidate) >= _size(text):
                return text
            tried.add(candidate)
            if keeps_fault(candidate):
                text = candidate
                break
        else:
            return text


def _size(text):
    return len(text), text


def _smaller(text):
    """The text with one expression in the place of another that holds it, or one member less."""
    tree = parse(text)
    is_counter = "[[0]] * (1 + " in text
    kept = {"problem", "law", "answer" if is_counter else None}
    for statement in tree.body:
        if statement.targets[0].id not in kept:
            for node in ast.walk(statement):
                for field, value in ast.iter_fields(node):
                    for replacement in _replacements(field, value):
                        setattr(node, field, replacement)
                        yield unparse(tree)
                    setattr(node, field, value)


def _replacements(field, value):
    if isinstance(value, ast.expr) and field not in ("func", "target"):
        yield from _parts(value)
    elif isinstance(value, list) and field in ("elts", "args", "ifs"):
        for i, member in enumerate(value):
            if len(value) > 1 or field == "ifs":
                yield value[:i] + value[i + 1 :]
            for part in _parts(member):
                yield [*value[:i], part, *value[i + 1 :]]


def _parts(node):
    match node:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.Call(_, arguments):
            inner = [each for part in arguments for each in getattr(part, "elts", ())]
            return arguments + inner
        case ast.ListComp(_, loops) | ast.SetComp(_, loops) | ast.GeneratorExp(_, loops):
            return [loops[0].iter]
        case ast.List([ast.Starred(collection)]):
            return [collection]
        case ast.IfExp(_, then, otherwise):
            return [then, otherwise]
    return []
