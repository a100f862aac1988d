"""Type each array from the cas genes around it."""

from crisprsift.cas.evidence import CAS_COLUMNS
from crisprsift.cas.options import CasOptions
from crisprsift.cas.typer import CasTyper

__all__ = ["CAS_COLUMNS", "CasOptions", "CasTyper"]
