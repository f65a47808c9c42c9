"""Kernels: plain functions that are compiled once that pays. Only this module imports Numba.

A kernel runs both interpreted and compiled, and the two agree only in int64: widen with `int(...)`
on load, and let the caller prove the bounds. Its annotations are its signature, so that it is
compiled once and an array of another type is refused. It may call `@helper` functions.
"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from certlang.runtime.budget import charge, off_the_clock
from certlang.runtime.locks import fork_safe_lock

# An array parameter states its dtype and its number of axes. Others can be made the same way.
Int8s = Annotated[NDArray[np.int8], np.int8, 1]
Int64s = Annotated[NDArray[np.int64], np.int64, 1]
Int64Rows = Annotated[NDArray[np.int64], np.int64, 2]

_LOADING_STEPS = 300_000_000

Function = TypeVar("Function", bound=Callable[..., Any])


class _Compiler:
    """The state of compilation in this process."""

    def __init__(self) -> None:
        self.lock = fork_safe_lock()
        self.helpers: list[Callable[..., Any]] = []
        self.registered = 0
        self.kernels: list[Kernel] = []
        self.short_lived = False  # a command compiles only what it needs
        self.loaded = False
        self.interpreted_steps = 0
        self.announce: Callable[[], None] | None = None  # called before the first compilation
        self.forced: bool | None = None  # tests run each kernel both ways

    def pays(self, interpreted_steps: int) -> bool:
        """Interpret until the time lost to it would have loaded Numba."""
        if self.forced is not None:
            return self.forced
        self.interpreted_steps += interpreted_steps
        return self.loaded or self.interpreted_steps > _LOADING_STEPS

    def load(self) -> Any:
        import numba

        if not self.loaded:
            _register_bit_counts(numba)
            self.loaded = True
        for function in self.helpers[self.registered :]:
            numba.extending.register_jitable(error_model="numpy", forceinline=True)(function)
        self.registered = len(self.helpers)
        return numba


compiler = _Compiler()


def helper(function: Function) -> Function:
    """Let kernels call this function. It stays a plain function for everyone else."""
    compiler.helpers.append(function)
    return function


def popcount(word: int) -> int:
    """The number of ones among the 64 bits of an int64."""
    return (int(word) & (1 << 64) - 1).bit_count()


def trailing_zeros(word: int) -> int:
    """The index of the lowest one of an int64, or 64 if it is zero."""
    return popcount(~int(word) & (int(word) - 1))


def _register_bit_counts(numba: Any) -> None:
    def register(function: Callable[[int], int], emit: Callable[..., Any]) -> None:
        def typed(context: Any, word: Any) -> Any:
            return numba.int64(numba.int64), lambda _, builder, __, args: emit(builder, args[0])

        instruction = numba.extending.intrinsic(typed)
        numba.extending.overload(function)(lambda word: lambda word: instruction(word))

    zero_is_undefined = numba.core.cgutils.false_bit
    register(popcount, lambda builder, word: builder.ctpop(word))
    register(trailing_zeros, lambda builder, word: builder.cttz(word, zero_is_undefined))


class Kernel:
    """Use as a decorator. Run it with `run`, or over slices with `certlang.runtime.slices`."""

    slowdown = 500  # when interpreted; more for a kernel that compiles to vector instructions

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function: Any = function
        self.__doc__ = function.__doc__
        self._compiled: Callable[..., Any] | None = None
        compiler.kernels.append(self)

    def run(self, steps: int, what: str, *args: Any) -> Any:
        """Charge `steps` and make one call, which no clock can stop: keep it short."""
        charge(steps, what)
        return self.ready(steps)[0](*map(laid_out, args))

    def ready(self, steps: int) -> tuple[Callable[..., Any], bool]:
        """The function to call for this much work, and whether it is the compiled one."""
        if not compiler.pays(steps * self.slowdown):
            return self._interpret, False
        if self._compiled is None:
            with off_the_clock(), compiler.lock:
                # A program that checks in a loop pauses once, for all the kernels that it has met.
                alone = compiler.loaded or compiler.short_lived or compiler.forced
                for kernel in [self] if alone else list(compiler.kernels):
                    kernel._compiled = kernel._compiled or kernel._compile()
        return self._compiled or self._interpret, True

    def _interpret(self, *args: Any) -> Any:
        with np.errstate(over="ignore"):  # int64 wraps, as it does when compiled
            return self.function(*args)

    def _compile(self) -> Callable[..., Any]:
        numba = compiler.load()
        if numba.config.DISABLE_JIT:
            return self._interpret
        plain = self.function
        hints = get_type_hints(plain, include_extras=True)
        signature = tuple(_numba_type(numba, hint) for k, hint in hints.items() if k != "return")
        # Numba's cache would miss an edit to a helper in another file, so the name changes with it.
        renamed = FunctionType(plain.__code__, plain.__globals__, plain.__name__)
        renamed.__qualname__ = f"{plain.__qualname__}_{_fingerprint(plain):08x}"
        compiled = numba.njit(nogil=True, error_model="numpy")(renamed)
        with suppress(RuntimeError):  # if no folder is writable, each process compiles for itself
            compiled.enable_caching()
        with numba.core.event.install_listener("numba:compile", _announcer(numba)):
            compiled.compile(signature)
        compiled.disable_compile()
        return compiled


def _announcer(numba: Any) -> Any:
    """Hears when a kernel is not in the cache."""

    class Announcer(numba.core.event.Listener):  # type: ignore[misc]
        def on_start(self, event: Any) -> None:
            announce, compiler.announce = compiler.announce, None
            if announce is not None:
                announce()

        def on_end(self, event: Any) -> None:
            pass

    return Announcer()


def _numba_type(numba: Any, hint: Any) -> Any:
    if hint in (int, bool, float):
        return {int: numba.int64, bool: numba.boolean, float: numba.float64}[hint]
    _, dtype, axes = get_args(hint)
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), axes, "C")


def _fingerprint(function: Any) -> int:
    """A checksum of the files that hold the function and all the helpers that it reaches."""
    reached, waiting = set(), [function]
    while waiting:
        caller = waiting.pop()
        reached.add(caller)
        named = (caller.__globals__.get(name) for name in caller.__code__.co_names)
        waiting += [f for f in named if isinstance(f, FunctionType) and f not in reached]
    files = sorted({__file__, *(str(sys.modules[f.__module__].__file__) for f in reached)})
    return zlib.crc32(b"".join(Path(file).read_bytes() for file in files))


def laid_out(argument: Any) -> Any:
    """An argument as a compiled kernel takes it: an array must be contiguous and writable."""
    if isinstance(argument, np.ndarray) and not argument.flags.carray:
        return argument.copy(order="C")
    return argument
