"""Data frames in and out. Neither library is imported until a caller uses it."""

import io
from typing import Any, Literal

Library = Literal["pandas", "polars"]


def is_frame(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") and hasattr(value, "columns")


def as_parquet(frame: Any) -> bytes:
    """A frame's Arrow columns, with their types and their missing values."""
    buffer = io.BytesIO()
    if hasattr(frame, "write_parquet"):
        frame.write_parquet(buffer, compression="uncompressed")
    else:
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.table(frame), buffer, compression="none")
    return buffer.getvalue()


def of_rows(rows: list[dict[str, Any]], library: Library) -> Any:
    """An object within a row becomes columns such as `benefit.estimate`."""
    if library == "polars":
        import polars

        return polars.json_normalize(rows, infer_schema_length=None, strict=False)
    import pandas

    return pandas.json_normalize(rows)


def of_csv(data: bytes, library: Library) -> Any:
    if library == "polars":
        import polars

        return polars.read_csv(data, infer_schema_length=None)
    import pandas

    return pandas.read_csv(io.BytesIO(data), keep_default_na=False, na_values=[""])
