"""Libraries that only some features need."""

import importlib
from types import ModuleType

from classical.errors import InputError


def import_extra(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import a module that an extra provides, or say how to install that extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"{purpose} needs {error.name}, which is not installed: "
            f'run pip install ".[{extra}]" in a clone of the project'
        ) from None
