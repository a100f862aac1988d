"""Find CRISPR arrays, reject look-alikes and name their subtypes. docs/api.md shows the names below in use."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from crisprsift.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that each command imports only what it needs."""
    # `from crisprsift import module` asks here first.
    if (name.startswith("_") and name != "__all__") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("crisprsift.api"), name)
