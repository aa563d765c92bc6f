"""Design, review, simulate and analyse clinical trials.

Each command is a function, whose keyword arguments are its flags:

>>> import equipoise
>>> equipoise.design(equipoise.init("simon").text).patients
43
"""

from . import _native
from ._errors import ClusterError, EquipoiseError, InputError
from ._operation import OPERATIONS
from ._result import Result

__version__ = _native.VERSION
__all__ = ["ClusterError", "EquipoiseError", "InputError", "Result"]
__all__ += list(OPERATIONS)
globals().update({name: own.function() for name, own in OPERATIONS.items()})
