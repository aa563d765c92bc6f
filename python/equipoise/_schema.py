"""A request's JSON Schema, as Python's types."""

from typing import Any

Schema = dict[str, Any]
# A schema does not tell a path from other text.
PLAIN = {"string": "Text", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
FILE = "File"


def types(schema: Schema, root: Schema) -> list[str]:
    """The annotations of which a value has one."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        return [FILE] if name == "Input" else types(root["$defs"][name], root)
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        return list(dict.fromkeys(own for it in alternatives for own in types(it, root)))
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        return [f"Literal[{own!r}]" if own is not None else "None" for own in values]

    def of(kind: str) -> str:
        if kind == "array":
            return f"Sequence[{annotation(schema.get('items', {}), root)}]"
        return PLAIN.get(kind, "Mapping[str, Any]")

    kinds = schema.get("type", [])
    return [of(own) for own in ([kinds] if isinstance(kinds, str) else kinds)] or ["Any"]


def annotation(schema: Schema, root: Schema) -> str:
    all_types = types(schema, root)
    words = [own[len("Literal[") : -1] for own in all_types if own.startswith("Literal[")]
    others = [own for own in all_types if not own.startswith("Literal[")]
    return " | ".join(([f"Literal[{', '.join(words)}]"] if words else []) + others)
