"""The options of cas typing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from crisprsift.core.options import Options, option

DATABASE_VARIABLE = "CRISPRSIFT_CAS_DATABASE"


@dataclass(frozen=True)
class DatabaseOptions(Options):
    database: Path | None = option(
        None, f"folder of the Cas profiles (default: ${DATABASE_VARIABLE}, else your cache)", metavar="DIR"
    )

    def parameters(self) -> dict[str, Any]:
        """Where the database lies changes no result: its checksum is recorded instead."""
        return {name: value for name, value in super().parameters().items() if name != "database"}


@dataclass(frozen=True)
class SearchOptions(DatabaseOptions):
    circular: bool = option(False, "take every contig for circular, not only those that are marked so")


@dataclass(frozen=True)
class CasOptions(DatabaseOptions):
    """The flank and the blastx thresholds are those of Nethery et al. 2021."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"crisprclassify": {"method": "blastx"}, "crf": {}}

    cas_flank: int = option(
        20_000, "nt either side of an array in which genes count as near", minimum=1, maximum=10_000_000
    )
    method: str = option("hmm", "how to find Cas genes", choices=("hmm", "blastx"))
    proteins: Path | None = option(None, "subtype-labelled Cas proteins, for blastx", metavar="FASTA")
    blastx_evalue: float = option(1e-6, "highest E-value of a blastx match", minimum=1e-180, maximum=10)
    blastx_identity: float = option(60.0, "lowest percent identity of a blastx match", minimum=1, maximum=100)
