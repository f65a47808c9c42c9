"""From a file to what it holds: text or arrays, unpacked within the memory limit.

The kind of a file is told by its first bytes, so that standard input and odd names work too.
"""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed, Stop
from certlang.values.text import counted, cut
from certlang.values.types import Array

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_NPY = b"\x93NUMPY"
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\x00": "lzma", b"BZh": "bz2"}
_FACTORS = ("u.npy", "v.npy", "w.npy")  # the members of one scheme
_MOST_LAYERS = 4
_CHUNK = 1 << 20


class Part(NamedTuple):
    """A text of which the caller wants one part: a key of a JSON object, or one of its graphs."""

    text: str
    key: str


Content: TypeAlias = str | Array | Part | dict[str, Array]


class Member(NamedTuple):
    """One thing to check. `label` is its name in an archive, and is empty for a plain file."""

    label: str
    read: Callable[[], Content]  # charges the budget


def open_members(source: Path | bytes, member: str | None = None) -> list[Member]:
    """The file itself, or the members of an archive. Nothing is unpacked until it is read."""
    with _reading("the file"):
        if isinstance(source, Path) and not source.is_file():  # a pipe can be read only once
            with source.open("rb") as stream:
                source = drain(stream, "reading the file")
        with _open(source) as stream:
            is_archive = stream.read(4) in _ZIP
        if not is_archive:
            return [Member("", partial(_read_file, source, member))]
        with _archive(source) as archive:
            names = [name for name in archive.namelist() if not _is_clutter(name)]
    if not names:
        raise Malformed("empty-file", "the archive holds no files")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise Malformed("unknown-format", "this is an office document", "save the table as CSV")
    stems = {PurePosixPath(name).name for name in names}
    if "data.pkl" in stems or "model.weights.h5" in stems:
        message = "this is a model or a tensor as PyTorch or Keras saves it, which is never loaded"
        raise Malformed("unknown-format", message, "save numpy.asarray(tensor) with numpy.save")
    if {"format.npy", "shape.npy", "data.npy"} <= stems:
        hint = "save matrix.toarray() with numpy.save, or the matrix with scipy.io.mmwrite"
        raise Malformed("unknown-format", "this is a sparse matrix of SciPy", hint)
    if len(set(names)) < len(names):
        raise Malformed("bad-archive", "the archive holds two members of one name")
    if member is not None:
        names = [_named(names, member)]
    elif len(factors := [name for name in names if name.lower() in _FACTORS]) == 3:
        names = factors
        return [Member("", lambda: {name[0]: np.asarray(_unzip(source, name)) for name in names})]
    return [Member(_label(name, source), partial(_unzip, source, name)) for name in names]


def _open(source: Path | bytes) -> IO[bytes]:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _archive(source: Path | bytes) -> Any:
    from zipfile import ZipFile

    return ZipFile(source if isinstance(source, Path) else io.BytesIO(source))


def _is_clutter(name: str) -> bool:
    """Folders, and the hidden files that an operating system adds to an archive."""
    return name.endswith(("/", ".DS_Store")) or name.startswith("__MACOSX/")


def _label(name: str, source: Path | bytes) -> str:
    is_npz = isinstance(source, Path) and source.suffix.lower() == ".npz"
    return name.removesuffix(".npy") if is_npz else name


def _named(names: list[str], member: str) -> str:
    wanted = (member, member + ".npy")
    found = [name for name in names if name in wanted]
    found = found or [name for name in names if PurePosixPath(name).name in wanted]
    if len(found) == 1:
        return found[0]
    fault = "several members" if found else "no member"
    listed = cut(", ".join(f"`{name}`" for name in (found or names)[:20]), 400)
    hint = f"choose from {listed}" + (", ..." if len(found or names) > 20 else "")
    raise Malformed("no-member", f"the archive has {fault} called `{cut(member)}`", hint)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (Stop, MemoryError):
        raise
    except Exception as error:  # each unpacking library has its own ways to say "damaged"
        cause = getattr(error, "strerror", None) or str(error) or "it is damaged"
        raise Malformed("unreadable", f"cannot read {what}: {cut(cause, 200)}") from None


def drain(stream: IO[bytes], what: str, steps_per_byte: int = 1) -> bytes:
    """All the bytes. Sizes that a file declares are not trusted, so they are counted here."""
    whole = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        charge(steps_per_byte * len(chunk), what)
        reserve(2 * (whole.tell() + len(chunk)), what)  # reading it takes at least one more copy
        whole.write(chunk)
    return whole.getvalue()


def _read_file(source: Path | bytes, member: str | None) -> Content:
    with _reading("the file"), _open(source) as stream:
        if isinstance(source, Path):
            reserve(2 * source.stat().st_size, "reading the file")
        content = _decoded(drain(stream, "reading the file"))
    if member is None:
        return content
    if isinstance(content, str):
        return Part(content, member)
    raise Malformed("no-member", "the file holds one array, and has no members", "drop --member")


def _unzip(source: Path | bytes, name: str) -> str | Array:
    what = f"unpacking `{cut(name)}`"
    with _reading(f"`{cut(name)}`"), _archive(source) as archive:
        charge(10_000 * len(archive.filelist), what)
        reserve(2 * archive.getinfo(name).file_size, what)
        with archive.open(name) as stream:
            return _decoded(drain(stream, what, 4))


def _decoded(data: bytes) -> str | Array:
    for _ in range(_MOST_LAYERS):
        module = next((m for magic, m in _COMPRESSORS.items() if data.startswith(magic)), None)
        if module is None:
            break
        with import_module(module).open(io.BytesIO(data)) as stream:
            data = drain(stream, "unpacking the file", 10)
    hold(len(data), "reading the file")
    if data.startswith(_NPY):
        return _array(data)
    if data.startswith(_ZIP) or data[257:262] == b"ustar":
        message = "this is a tar file, or an archive inside another"
        raise Malformed("unknown-format", message, "unpack it first")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        byte = error.object[error.start]
        message = f"the file is not UTF-8 text: line {line} holds the byte {byte:#04x}"
        hint = "save text as UTF-8, not UTF-16, and arrays with numpy.save; no pickle is loaded"
        raise Malformed("not-text", message, hint) from None


def _array(data: bytes) -> Array:
    npy, stream = np.lib.format, io.BytesIO(data)
    is_first_version = npy.read_magic(stream) == (1, 0)
    header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, fortran_order, dtype = header(stream)
    if dtype.hasobject:
        message = "the array holds pickled Python objects, which are never loaded"
        hint = "save plain arrays, as in numpy.savez(path, u=U, v=V, w=W)"
        raise Malformed("pickled", message, hint)
    if dtype.kind not in "biufcUS" or not dtype.itemsize:
        raise Malformed("wrong-type", f"the array holds {cut(str(dtype))}, and not numbers")
    size, found = math.prod(shape) * dtype.itemsize, len(data) - stream.tell()
    if size != found:
        message = f"an array of shape {shape} takes {counted(size, 'byte')}, but {found:,} follow"
        raise Malformed("unreadable", message, "the file is cut short, or holds several arrays")
    # An array with no entries may still declare any number of rows.
    charge(max(shape, default=0), "reading the array")
    entries = np.frombuffer(data, dtype, offset=stream.tell())
    return entries.reshape(shape, order="F" if fortran_order else "C")
