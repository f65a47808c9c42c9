"""Finds the product's size thresholds, and forces them to 0 or to infinity.

There is no list of thresholds to keep up. While the product is imported, each use of an upper-case
integer constant, and each literal from 8 on that something is compared with, is wrapped in a call
that can change its value. So a new threshold is forced, wherever it stands, until somebody says in
`constants.txt` that it is none. Constants of one name are forced together.

A constant that is also used outside comparisons is the size of a block or a table. It is forced to
1, since 0 would make no progress, and infinity would fill the memory.
"""

import ast
import builtins
import re
import sys
from collections import Counter
from contextlib import contextmanager, nullcontext
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

INFINITY = 1 << 40  # more than any size in a small check, and safe in an int64
# These parts decide no verdict of a certificate. `runtime` holds the budget and its limits.
_LEFT_ALONE = re.compile(
    r"certlang\.(advice|cli|compression|editor|exam|formats|models|pictures|records|render|runtime"
    r"|standing|core\.(budget|costs|jit|memo|slices))\b"
)
_NAME = re.compile(r"_?[A-Z][A-Z0-9_]{2,}")
_COST = re.compile(r"STEPS|BYTES")  # it prices work, unless it is compared with something
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_LEAST_LITERAL = 8
_MOST_LITERAL = 1 << 24  # a larger one is the width of a machine word


def read_exceptions():
    """For each constant in `constants.txt`, the values that it may take, by the way of forcing."""
    exceptions, allowed = {}, {}
    for line in Path(__file__).with_name("constants.txt").read_text().splitlines():
        line = line.partition("#")[0].strip()
        if heading := re.fullmatch(r"\[(.*)\]", line):
            pairs = re.findall(r"(low|high)=(\w+)", heading[1])
            allowed = {way: INFINITY if to == "infinity" else int(to) for way, to in pairs}
        elif line:
            exceptions[line] = allowed
    return exceptions


class Thresholds:
    """An import hook. It must be installed before the product is imported."""

    def __init__(self):
        self.exceptions = read_exceptions()
        self.known = {"columns"}  # those in the modules that have been imported
        self.block_sizes = set()
        self.reached = Counter()  # how often each threshold was read while it was forced
        self._way, self._only = None, None

    def install(self):
        assert "certlang" not in sys.modules, "the product is imported already"
        builtins._threshold = self.value
        sys.meta_path.insert(0, self)
        return self

    def find_spec(self, name, path=None, target=None):
        if not name.startswith("certlang.") or _LEFT_ALONE.match(name):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is not None and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.origin, self)
            return spec
        return None

    def rewritten(self, source):
        """The tree of a module, with its thresholds wrapped."""
        return _Wrapper(self).visit(ast.parse(source))

    @contextmanager
    def forced(self, way, only=None):
        """Force all thresholds, or only some, "low" or "high"."""
        before, self._way, self._only = (self._way, self._only), way, only
        try:
            with self._columns():
                yield
        finally:
            self._way, self._only = before

    def _is_forced(self, key):
        return self._way is not None and (self._only is None or key in self._only)

    def _columns(self):
        """The column engine starts at a threshold that has a switch of its own."""
        if not self._is_forced("columns"):
            return nullcontext()
        try:
            from certlang.interpreter.engine import columns
        except ImportError:  # release 0.1.0 has a constant in its place
            return nullcontext()

        self.reached["columns"] += 1
        return columns("always" if self._way == "low" else "off")

    def value(self, key, value):
        if not self._is_forced(key):
            return value
        sizes = value if type(value) is tuple else (value,)
        usual = {"low": 1} if key in self.block_sizes else {"low": 0, "high": INFINITY}
        to = self.exceptions.get(key, usual).get(self._way)
        if to is None or not sizes or any(type(size) is not int for size in sizes):
            return value
        self.reached[key] += 1
        moved = tuple((min if self._way == "low" else max)(size, to) for size in sizes)
        return moved if type(value) is tuple else moved[0]


class _Loader(SourceFileLoader):
    def __init__(self, name, path, thresholds):
        super().__init__(name, path)
        self.thresholds = thresholds

    def exec_module(self, module):
        """A late import must not keep a forced value."""
        with self.thresholds.forced(None):
            super().exec_module(module)

    def get_code(self, fullname):
        """Past the cache of byte code, which must never hold the changed module."""
        tree = self.thresholds.rewritten(self.get_source(fullname))
        return compile(tree, self.path, "exec", dont_inherit=True)


class _Wrapper(ast.NodeTransformer):
    def __init__(self, thresholds):
        self.thresholds = thresholds
        self._comparing = False

    def visit_FunctionDef(self, node):
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        is_compiled = re.search(r"Kernel|helper", decorators)  # Numba cannot call the hook
        return node if is_compiled else self.generic_visit(node)

    def visit_MatchValue(self, node):
        return node

    def visit_Compare(self, node):
        if not any(isinstance(operator, _ORDERS) for operator in node.ops):
            return self.generic_visit(node)
        key, outer, self._comparing = ast.unparse(node), self._comparing, True
        node.left, *node.comparators = [
            self._wrapped(key, side) if _is_size(side) else self.visit(side)
            for side in (node.left, *node.comparators)
        ]
        self._comparing = outer
        return node

    def visit_Name(self, node):
        return self._named(node.id, node)

    def visit_Attribute(self, node):
        return self._named(node.attr, self.generic_visit(node))

    def _named(self, name, node):
        is_constant = isinstance(node.ctx, ast.Load) and _NAME.fullmatch(name)
        if not is_constant or (_COST.search(name) and not self._comparing):
            return node
        if not self._comparing:
            self.thresholds.block_sizes.add(name.lstrip("_"))
        return self._wrapped(name.lstrip("_"), node)

    def _wrapped(self, key, node):
        self.thresholds.known.add(key)
        parts = ast.Name("_threshold", ast.Load()), ast.Constant(key)
        call = ast.Call(parts[0], [parts[1], node], [])
        for new in (*parts, call):
            ast.copy_location(new, node)
        return call


def _is_size(node):
    """Whether it is a literal such as `4096` or `1 << 14`."""
    if not all(
        isinstance(part, (ast.Constant, ast.BinOp, ast.operator)) for part in ast.walk(node)
    ):
        return False
    value = eval(ast.unparse(node))
    return type(value) is int and _LEAST_LITERAL <= value <= _MOST_LITERAL
