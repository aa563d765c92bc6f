"""A call's arguments as a JSON request, with its data frames beside it."""

import datetime
import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _frames, _native
from ._errors import InputError
from ._schema import FILE

#: The keys whose files are never tables.
DOCUMENTS = {"trial", "evidence", "programme", "paper", "figure", "record", "protocol"}


def suited(key: str, value: Any, types: list[str]) -> Any:
    """One value for a list of them, 1e3 for a count, or 0 for the name of an arm."""
    kinds = {own.partition("[")[0] for own in types} - {"None"}
    if kinds == {"Sequence"}:
        inner = types[0].removeprefix("Sequence[").removesuffix("]").split(" | ")
        return [suited(key, own, inner) for own in (value if isinstance(value, list) else [value])]
    is_whole = isinstance(value, float) and value.is_integer()
    if kinds == {"Text"} and isinstance(value, int | float):
        return str(int(value) if is_whole else value)
    if kinds == {"int"} and is_whole:
        return int(value)
    for kind, allowed, words in [
        ("Text", (str,), "text"),
        ("int", (int,), "a whole number"),
        ("float", (int, float), "a number"),
        ("bool", (bool,), "True or False"),
    ]:
        if kinds == {kind} and not isinstance(value, allowed):
            raise InputError(f"{key}: {value!r:.60} cannot be given here. Give {words}.")
    return value


@dataclass
class Request:
    operation: str
    values: dict[str, Any] = field(default_factory=dict)
    #: Each frame as Parquet, after the name by which `values` knows it.
    held: list[tuple[str, bytes]] = field(default_factory=list)

    def _plain(self, key: str, value: Any, is_file: bool) -> Any:
        match value:
            case str() if is_file and "\n" in value:
                return {"text": value}
            case float() if not math.isfinite(value):
                raise InputError(f"{key}: {value} is no finite number. Give one, or None.")
            case None | str() | int() | float():
                return value
            case os.PathLike():
                return os.fspath(value)
            case datetime.date():
                return value.isoformat()
            case datetime.timedelta():
                return f"{value / datetime.timedelta(days=1)} days"
            case Mapping():
                return {name: self._plain(key, own, False) for name, own in value.items()}
            case list() | tuple() | range():
                return [self._plain(key, own, is_file) for own in value]
            case _ if is_file and _frames.is_frame(value):
                self.held.append((f"{key} (frame {len(self.held) + 1})", _frames.as_parquet(value)))
                return self.held[-1][0]
        # An array, a series, or one of NumPy's numbers.
        if listed := getattr(value, "tolist", None) or getattr(value, "to_list", None):
            return self._plain(key, listed(), is_file)
        wanted = "a path, a file's text or a data frame" if is_file else "a number, text or a list"
        raise InputError(f"{key}: a {type(value).__name__} cannot be given here. Give {wanted}.")

    def add(self, key: str, value: object, types: list[str]) -> None:
        """`types` are the annotations that the key takes."""
        if value is None:
            return
        is_file = any(FILE in own for own in types)
        if _frames.is_frame(value) and key in DOCUMENTS:
            raise InputError(f"{key}: this is no table. Give a path, or a file's text.")
        self.values[key] = suited(key, self._plain(key, value, is_file), types)

    def run(self, threads: int | None, **more: object) -> _native.Response:
        return _native.call(self.operation, json.dumps(self.values | more), self.held, threads)
