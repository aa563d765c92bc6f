"""Why a call gave no result."""


class EquipoiseError(Exception):
    """Any failure of Equipoise's."""


class InputError(EquipoiseError, ValueError):
    """The input is at fault. The message says how to mend it, and `line` is that of its file."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class ClusterError(EquipoiseError):
    """The Dask scheduler or one of its workers cannot be used."""
