"""Runs a certificate by walking its tree. Every collection is listed, and nothing is remembered."""

import ast
from collections import ChainMap
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from meaning.reference import families, operators, outcomes
from meaning.reference.library import LIBRARY
from meaning.reference.outcomes import Invalid, Senseless, Unspecified, doubt, leave_open, need
from meaning.reference.values import Generator, List, make_set, members
from meaning.syntax import parse

# Python's own complaints mean that a certificate is outside the part of the language that is here.
_OPEN = (
    Unspecified,
    SyntaxError,
    TypeError,
    ValueError,
    LookupError,
    AttributeError,
    ArithmeticError,
)


class Outcome(NamedTuple):
    status: str  # valid, invalid, senseless or unspecified
    objective: Any = None
    may_refuse: bool = False
    reason: str = ""


def judge(text):
    """What the manual says of a certificate."""
    outcomes.doubts.clear()
    try:
        problem, names = run(text)
        status, objective = "valid", problem(names["answer"])
    except Invalid:
        status, objective = "invalid", None
    except Senseless as fault:
        return Outcome("senseless", reason=f"it needs {fault}")
    except _OPEN as gap:
        return Outcome("unspecified", reason=repr(gap))
    return Outcome(status, objective, bool(outcomes.doubts), "; ".join(set(outcomes.doubts)))


def value_of(expression):
    """The value, or None if it has none."""
    try:
        return run(f"answer {expression}")[1]["answer"]
    except (Invalid, Senseless, *_OPEN):
        return None


def run(text):
    problem, names = None, ChainMap({}, LIBRARY)
    for statement in parse(text).body:
        (target,) = statement.targets
        if getattr(target, "id", None) == "problem":
            call = statement.value
            parameters = {each.arg: evaluate(each.value, names) for each in call.keywords}
            problem = partial(families.FAMILIES[call.func.id], **parameters)
            names.update(parameters, greedy=partial(families.greedy, problem))
        else:
            bind(target, evaluate(statement.value, names), names)
    return problem, names


def bind(target, value, names):
    if isinstance(target, ast.Name):
        names[target.id] = value
        return
    parts = members(value)
    need(len(parts) == len(target.elts), "as many values as names")
    for name, part in zip(target.elts, parts, strict=True):
        bind(name, part, names)


def evaluate(node, names):
    def value(part):
        return evaluate(part, names) if part else None

    def values(parts):
        starred = [members(value(p.value)) if type(p) is ast.Starred else [value(p)] for p in parts]
        return [each for group in starred for each in group]

    match node:
        case ast.Constant(constant):
            leave_open(isinstance(constant, float), "a decimal")
            return constant
        case ast.Name(name):
            return names[name]
        case ast.Tuple(parts):
            return tuple(values(parts))
        case ast.List(parts):
            listed = List(values(parts))
            doubt(len(listed) == 1 and type(listed[0]) is range, "[a..b] may be a slip for a..b")
            return listed
        case ast.Set(parts):
            return make_set(values(parts))
        case ast.ListComp(element, loops):
            return List(evaluate(element, turn) for turn in turns(loops, names))
        case ast.SetComp(element, loops):
            return make_set(evaluate(element, turn) for turn in turns(loops, names))
        case ast.GeneratorExp(element, loops):
            return Generator.of(evaluate(element, turn) for turn in turns(loops, names))
        case ast.Lambda(parameters, body):
            return Function([each.arg for each in parameters.args], body, names)
        case ast.Attribute(receiver, name):
            return partial(names[name], value(receiver))
        case ast.Call(function, arguments, keywords):
            named = {each.arg: value(each.value) for each in keywords}
            return value(function)(*values(arguments), **named)
        case ast.Subscript(sequence, ast.Slice(start, stop, step)):
            return operators.subscript(value(sequence), slice(*map(value, (start, stop, step))))
        case ast.Subscript(sequence, index):
            return operators.subscript(value(sequence), value(index))
        case ast.IfExp(test, then, otherwise):
            return value(then if value(test) else otherwise)
        case ast.BoolOp(operator, parts):
            for part in parts:
                if bool(result := value(part)) == isinstance(operator, ast.Or):
                    break
            return result
        case ast.UnaryOp(ast.Not(), operand):
            return not value(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return operators.negative(value(operand))
        case ast.BinOp(left, operator, right):
            return operators.BINARY[type(operator)](value(left), value(right))
        case ast.Compare(left, [operator], [right]):
            return operators.BINARY[type(operator)](value(left), value(right))
    raise Unspecified(f"{type(node).__name__} is not in the reference")


def turns(loops, names):
    """The names in each turn of a comprehension."""
    if not loops:
        yield names
        return
    for member in members(evaluate(loops[0].iter, names)):
        inner = names.new_child()
        bind(loops[0].target, member, inner)
        if all(evaluate(condition, inner) for condition in loops[0].ifs):
            yield from turns(loops[1:], inner)


@dataclass(eq=False)
class Function:
    parameters: list
    body: ast.expr
    names: ChainMap

    def __call__(self, *arguments):
        need(len(arguments) == len(self.parameters), "an argument for each parameter")
        bound = dict(zip(self.parameters, arguments, strict=True))
        return evaluate(self.body, self.names.new_child(bound))
