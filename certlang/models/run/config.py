"""The settings of a run, from a YAML file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from certlang.models.terms import Terms
from certlang.runtime.errors import Malformed

_MOST_FILES = 20
_MOST_VALUES = 100_000  # aliases can multiply them
_PATH_KEYS = ("families", "reworded", "compose")
_SECRET_KEY = re.compile(r"api[-_]?key|secret|password|authorization|(?<![a-z])token$", re.I)
_SECRET_URL = re.compile(r"//[^/]*@|[?&](?:api[-_]?)?(?:key|token)=", re.IGNORECASE)


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


Texts = Annotated[list[str], BeforeValidator(_listed)]
Count = Annotated[int, Field(ge=0, le=1000)]
Positive = Annotated[int, Field(ge=1, le=100_000)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ModelEntry(Section):
    name: str  # provider:name, and perhaps --effort
    base_url: str | None = None
    args: dict[str, Any] = {}  # for Inspect's provider
    sampling: dict[str, Any] = {}  # in place of the run's; null unsets one

    @field_validator("name")
    @classmethod
    def _has_provider(cls, name: str) -> str:
        if not re.fullmatch(r"[\w-]+:\S+", name):
            raise ValueError("write a model as provider:name, such as openai:gpt-4o")
        return name


class Price(Section):
    input: float = Field(ge=0)  # dollars for a million tokens
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class Feedback(Section):
    rounds: Count = 0
    on_unreadable: bool = True
    on_wrong: bool = False
    template: str = "Your answer was not accepted:\n\n{reason}\n\nCorrect it and answer again."

    @field_validator("template")
    @classmethod
    def _has_reason(cls, template: str) -> str:
        if "{reason}" not in template:
            raise ValueError("the template needs {reason} in it")
        return template


class Code(Section):
    runs: Count = 0
    timeout: Positive = 60
    stop_at_timeout: bool = False
    via: Literal["tool", "fences"] = "tool"
    sandbox: Literal["docker", "local"] | None = "docker"
    compose: Path | None = None
    parallel: Positive = 8


class Conversation(Section):
    """All that shapes a reply. A run cannot be resumed with any of it changed."""

    style: Literal["certificate", "json", "boxed"] = "certificate"
    system: str | None = None
    lead_in: str = ""
    with_solution: bool = False
    sampling: dict[str, Any] = {}
    feedback: Feedback = Feedback()
    checks: Count = 0  # calls of the checker as a tool
    code: Code = Code()
    budget: float = Field(default=60, gt=0)
    greedy: bool = True
    prelude: bool = True

    @property
    def terms(self) -> Terms:
        return Terms(self.budget, self.greedy, self.prelude)


class Settings(Conversation):
    models: Annotated[list[ModelEntry], Field(min_length=1)]
    output: Path
    suite: Annotated[
        list[Literal["exam", "olympiad", "extras", "discovery", "user"]], BeforeValidator(_listed)
    ] = []
    problems: Texts = []
    patterns: Texts = []
    tags: Texts = []
    families: Annotated[list[Path], BeforeValidator(_listed)] = []
    variations: Positive = 4
    pool: Positive | None = None
    ladder: bool = False
    samples: Positive = 1
    reworded: Path | None = None
    concurrency: Positive = 8
    request_timeout: Positive | None = 3600
    retries: Count = 5
    prices: dict[str, Price] = {}

    @field_validator("models", mode="before")
    @classmethod
    def _named(cls, models: Any) -> Any:
        return [{"name": each} if isinstance(each, str) else each for each in _listed(models)]

    @field_validator("models")
    @classmethod
    def _distinct(cls, models: list[ModelEntry]) -> list[ModelEntry]:
        if len({entry.name for entry in models}) < len(models):
            raise ValueError("two models have the same name, so their replies would mix")
        return models


def read_settings(path: Path) -> Settings:
    try:
        settings = Settings.model_validate({"output": Path("runs", path.stem)} | _read(path, 0))
    except ValidationError as error:
        # A misspelt name also makes the right one go missing, so it is told first.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        cause = (
            _no_such(str(fault["loc"][-1])) if fault["type"] == "extra_forbidden" else fault["msg"]
        )
        place = ".".join(map(str, fault["loc"]))
        raise _faulty(path, f"`{place}`: {cause.removeprefix('Value error, ')}") from None
    if not settings.suite and not settings.problems:
        raise _faulty(path, "it needs a `suite`, or a list of `problems`")
    return settings


def _no_such(name: str) -> str:
    known = {key: key for key in Settings.model_fields}
    known |= {key: f"sampling.{key}" for key in ("temperature", "top_p", "max_tokens")}
    for section, kind in (("feedback", Feedback), ("code", Code)):
        known |= {key: f"{section}.{key}" for key in kind.model_fields}
    close = get_close_matches(name, known, 1)
    return "there is no such setting" + "".join(f"; try `{known[key]}`" for key in close)


def _faulty(path: Path, cause: str) -> Malformed:
    return Malformed("bad-config", f"{path}: {cause}")


class _Loader(yaml.SafeLoader):
    """PyYAML would let the last of two equal keys win, unsaid."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"`{key.value}` is set twice", key.start_mark
                )
            seen.add(key.value)
        return node


def _read(path: Path, depth: int) -> dict[str, Any]:
    if depth > _MOST_FILES:
        raise _faulty(path, "the files extend each other in a circle")
    try:
        data = yaml.load(path.read_bytes(), _Loader)
        if not isinstance(data, dict):
            raise _faulty(path, "it must hold settings, one `name: value` on a line")
        _refuse_secrets(data, path)
        return _extended(data, path, depth)
    except RecursionError:
        raise _faulty(path, "it is nested too deeply") from None
    except (yaml.YAMLError, ValueError) as error:
        # Not the error's own text, which quotes the line, and so perhaps a key.
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        place = f"line {mark.line + 1}: " if mark else ""
        raise _faulty(path, place + (cause or "it is not YAML in UTF-8")) from None


def _extended(section: dict[str, Any], path: Path, depth: int) -> dict[str, Any]:
    """A section over the defaults of the file that it `extends`. Inputs lie beside their file."""
    own = {}
    for key, value in section.items():
        if key in _PATH_KEYS and value:
            paths = [str(path.parent / str(each)) for each in _listed(value)]
            value = paths if isinstance(value, list) else paths[0]
        own[key] = _extended(value, path, depth) if isinstance(value, dict) else value
    base = own.pop("extends", None)
    return own if base is None else _merged(_read(path.parent / str(base), depth + 1), own)


def _merged(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    return base | {key: _merged(base.get(key), value) for key, value in own.items()}


def _refuse_secrets(data: dict[str, Any], path: Path) -> None:
    """Settings are stored with the run and in its logs."""
    for count, (key, value) in enumerate(_values("", data)):
        if count > _MOST_VALUES:
            raise _faulty(path, f"it has over {_MOST_VALUES:,} values")
        if _SECRET_KEY.search(key) or (key.endswith("url") and _SECRET_URL.search(str(value))):
            cause = f"`{key}` holds a secret; set <PROVIDER>_API_KEY in the environment instead"
            raise _faulty(path, cause)


def _values(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _values(str(name), inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _values(key, inner)
    yield key, None if isinstance(value, (dict, list)) else value
