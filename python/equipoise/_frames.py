"""Data frames in and out. Neither library is imported until a caller uses it."""

import contextlib
import io
from typing import Any, Literal

Library = Literal["pandas", "polars"]


def is_frame(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") and hasattr(value, "columns")


def _of_pandas(frame: Any) -> Any:
    import pandas
    import pyarrow

    def column(values: Any) -> Any:
        if values.dtype.kind == "m":
            values = (values / pandas.Timedelta(days=1)).map("P{}D".format, na_action="ignore")
        elif values.dtype == "category" and values.cat.categories.dtype.kind in "iuf":
            # Labels go in as text, so that no model fits a line through them.
            values = values.cat.rename_categories(lambda own: f"{own}".removesuffix(".0"))
        elif isinstance(values.dtype, pandas.DatetimeTZDtype):
            values = values.dt.tz_localize(None)
        with contextlib.suppress(pyarrow.ArrowException, OverflowError):
            own = pyarrow.array(values)
            kind = own.type.value_type if pyarrow.types.is_dictionary(own.type) else own.type
            if not isinstance(kind, pyarrow.BaseExtensionType):
                return own
        # Periods, intervals and mixed values, as a CSV file would have them.
        return pyarrow.array(values.astype(object).map(str, na_action="ignore"), from_pandas=True)

    named = [own for own in frame.index.names if own is not None and own not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = [column(values) for _, values in frame.items()]
    return pyarrow.table(columns, names=[str(own) for own in frame.columns])


def as_parquet(frame: Any) -> bytes:
    """A frame's Arrow columns. A duration is ISO 8601's, in days, and a time is its own zone's."""
    buffer, library = io.BytesIO(), type(frame).__module__.partition(".")[0]
    if library == "polars":
        from polars import String, selectors

        days = selectors.duration().dt.total_milliseconds() / 86_400_000
        frame.with_columns(
            ("P" + days.cast(String) + "D").name.keep(),
            selectors.datetime().dt.replace_time_zone(None),
        ).write_parquet(buffer, compression="uncompressed")
    else:
        import pyarrow.parquet

        table = _of_pandas(frame if hasattr(frame, "iloc") else pyarrow.table(frame).to_pandas())
        pyarrow.parquet.write_table(table, buffer, compression="none")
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
