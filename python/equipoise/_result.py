"""What an operation gives back."""

import html
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from . import _frames, _native
from ._errors import InputError

COPIED = ["json", "text", "warnings", "lines", "files"]


@dataclass
class Copy:
    """A response as plain values, which can be pickled."""

    parts: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name not in COPIED:
            raise AttributeError(name)
        return lambda: self.parts[name]

    def write_into(self, folder: str | os.PathLike[str]) -> list[str]:
        """A copy cannot tell a file that was edited, so it replaces none."""
        files = {Path(folder, name): data for name, data in self.parts["files"]}
        if taken := next(filter(Path.exists, files), None):
            raise InputError(f"{taken} already exists. Name another folder.")
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
        return [own.name for own in files]


class Result(Mapping[str, Any]):
    """The command's JSON result, whose keys are also attributes. A notebook shows its report."""

    def __init__(self, response: _native.Response | Copy) -> None:
        self._response = response
        self._values: dict[str, Any] = json.loads(response.json())

    def __reduce__(self) -> tuple[type, tuple[Copy]]:
        return Result, (Copy({own: getattr(self._response, own)() for own in COPIED}),)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._values:
            raise AttributeError(f"the result has no `{key}`")
        return self._values[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __repr__(self) -> str:
        return self._response.text() + "".join(f"\nwarning: {own}" for own in self.warnings)

    def _repr_html_(self) -> str | None:
        if "report.html" not in self.outputs:
            return None
        page = html.escape(self.outputs["report.html"].decode())
        style = "width: 100%; height: 40em; border: 0; background: white"
        return f'<iframe title="The report" sandbox style="{style}" srcdoc="{page}"></iframe>'

    @property
    def warnings(self) -> list[str]:
        """What to know before relying on the result, with the bad records of a batch."""
        return self._response.warnings()

    @cached_property
    def lines(self) -> list[dict[str, Any]]:
        """The result of each record of a batch."""
        return [json.loads(own) for own in (self._response.lines() or b"").splitlines()]

    @cached_property
    def outputs(self) -> dict[str, bytes]:
        """The files that `save` writes, by name."""
        return dict(self._response.files())

    def _rows(self) -> dict[str, list[dict[str, Any]]]:
        def within(path: str, value: object) -> Iterator[tuple[str, list[dict[str, Any]]]]:
            if isinstance(value, dict):
                for key, own in value.items():
                    yield from within(f"{path}.{key}".lstrip("."), own)
            elif isinstance(value, list) and value and all(isinstance(own, dict) for own in value):
                yield path, value

        return dict(within("", self._values | {"lines": self.lines}))

    @property
    def table_names(self) -> list[str]:
        """The names that `table` takes: each list of objects in the result, and each CSV file."""
        return [*self._rows(), *(own for own in self.outputs if own.endswith(".csv"))]

    def table(self, name: str, library: _frames.Library = "pandas") -> Any:
        """One of its `table_names`, as a data frame."""
        if library not in ("pandas", "polars"):
            raise InputError(f"library: `{library}` is not known. Give pandas or polars.")
        if rows := self._rows().get(name):
            return _frames.of_rows(rows, library)
        if self._values.get(name) == []:
            return _frames.of_rows([], library)
        if name in self.table_names:
            return _frames.of_csv(self.outputs[name], library)
        raise InputError(f"the result has no table `{name}`. It has: {', '.join(self.table_names)}.")

    def save(self, folder: str | os.PathLike[str]) -> list[str]:
        """Writes the report and the other files, as `--out` does, and returns their names."""
        return self._response.write_into(folder)
