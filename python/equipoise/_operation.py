"""Each operation as a function, made from its request's schema."""

import difflib
import inspect
import json
import keyword
import numbers
import os
import textwrap
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from . import _cluster, _native, _schema
from ._errors import InputError
from ._request import Request
from ._result import Result

#: The arguments that are no keys of a request, each with its type and its meaning.
COMMON = {
    "out": ("Text | None", "A folder for the report and the other files."),
    "threads": ("int | None", "By default one for each core. Results do not depend on it."),
}
ON_A_CLUSTER = {
    "client": ("Any", "A Dask client, or a scheduler's address, on which to do the work."),
    "shards": ("int | None", "The parts to split it into; by default two for each worker thread."),
}


def count(name: str, value: Any) -> int | None:
    if value is not None and (not isinstance(value, numbers.Integral) or int(value) < 1):
        raise InputError(f"{name}: {value!r:.60} is no count. Give a whole number from 1.")
    return None if value is None else int(value)


class Source(str):
    """An annotation, which is printed as it is written."""

    def __repr__(self) -> str:
        return str(self)


class Operation:
    def __init__(self, name: str, summary: str, places: list[str], schema: str) -> None:
        self.name, self.summary, self.places = name, summary, places
        self.schema = json.loads(schema)
        own = self.schema.get("properties", {})
        #: The request's key for each argument. One that is a word of Python's ends in `_`.
        self.keys = {key + "_" * keyword.iskeyword(key): key for key in own}
        self.arguments = {
            argument: (_schema.annotation(own[key], self.schema), own[key].get("description", ""))
            for argument, key in self.keys.items()
        }
        self.arguments |= COMMON | (ON_A_CLUSTER if name in _cluster.SPLIT else {})

    def signature(self) -> inspect.Signature:
        def parameter(name: str) -> Parameter:
            key, annotation = self.keys.get(name), self.arguments[name][0]
            default = self.schema.get("properties", {}).get(key, {}).get("default")
            is_required = key in self.schema.get("required", [])
            if default is None and not is_required and not annotation.endswith(("None", "Any")):
                annotation += " | None"
            return Parameter(
                name,
                Parameter.POSITIONAL_OR_KEYWORD if name in self.places else Parameter.KEYWORD_ONLY,
                default=Parameter.empty if is_required else default,
                annotation=Source(annotation),
            )

        names = self.places + [own for own in self.arguments if own not in self.places]
        return inspect.Signature([*map(parameter, names)], return_annotation=Source("Result"))

    def docstring(self) -> str:
        lines = (
            textwrap.fill(
                f"{name}: {own[1]}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8
            )
            for name, own in self.arguments.items()
        )
        return f"{self.summary}.\n\nArgs:\n" + "\n".join(lines)

    def _named(self, places: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        if len(places) > len(self.places):
            raise TypeError(f"{self.name}() takes {len(self.places)} by position. Name the rest.")
        for name in named:
            if name in self.places[: len(places)]:
                raise TypeError(f"{self.name}() is given `{name}` twice")
            if name not in self.arguments:
                near = difflib.get_close_matches(name, self.arguments, 1)
                mend = f"Did you mean `{near[0]}`?" if near else f"See help(equipoise.{self.name})."
                raise TypeError(f"{self.name}() has no argument `{name}`. {mend}")
        return dict(zip(self.places, places)) | named

    def call(self, places: tuple[Any, ...], named: dict[str, Any]) -> Result:
        given, request = self._named(places, named), Request(self.name)
        if not isinstance(out := given.get("out"), str | os.PathLike | None):
            raise InputError(f"out: {out!r:.60} is no path. Give a folder.")
        for name in [own for own in given if own in self.keys]:
            key, value = self.keys[name], given.pop(name)
            request.add(key, value, _schema.types(self.schema["properties"][key], self.schema))
        threads, shards = (count(name, given.get(name)) for name in ["threads", "shards"])
        if given.get("client") is not None:
            result = Result(_cluster.run(request, given["client"], shards))
        elif shards is not None:
            raise InputError("shards: this is for a cluster. Give `client` too.")
        else:
            result = Result(request.run(threads))
        if out is not None:
            result.save(out)
        return result

    def function(self) -> Callable[..., Result]:
        def function(*places: Any, **named: Any) -> Result:
            return self.call(places, named)

        function.__name__ = function.__qualname__ = self.name
        function.__module__, function.__doc__ = "equipoise", self.docstring()
        function.__dict__["__signature__"] = self.signature()
        return function


OPERATIONS = {own[0]: Operation(*own) for own in _native.operations()}
