"""Prints equipoise/__init__.pyi, from the package that is installed."""

from equipoise._operation import OPERATIONS

HEAD = """# Written by tests/stubs.py, from the schemas of the requests.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias

from ._errors import ClusterError as ClusterError
from ._errors import EquipoiseError as EquipoiseError
from ._errors import InputError as InputError
from ._result import Result as Result

class Frame(Protocol):
    def __arrow_c_stream__(self) -> object: ...

Text: TypeAlias = str | PathLike[str]
File: TypeAlias = Text | Mapping[str, str] | Frame

__version__: str
"""


def text() -> str:
    def function(name: str) -> str:
        own, lines = OPERATIONS[name], []
        for it in own.signature().parameters.values():
            if it.kind == it.KEYWORD_ONLY and "*" not in lines:
                lines.append("*")
            lines.append(
                f"{it.name}: {it.annotation}" + ("" if it.default is it.empty else " = ...")
            )
        arguments = "".join(f"    {line},\n" for line in lines)
        return f'\ndef {name}(\n{arguments}) -> Result:\n    """{own.summary}."""\n'

    return HEAD + "".join(map(function, OPERATIONS))


if __name__ == "__main__":
    print(text(), end="")
