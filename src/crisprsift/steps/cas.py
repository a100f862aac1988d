from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from crisprsift.cas.options import CasOptions
from crisprsift.cas.typer import CasTyper, OnOperon
from crisprsift.core.arrays import Array
from crisprsift.formats.columns import CAS
from crisprsift.formats.samples import Sample
from crisprsift.orientation import settle_strands
from crisprsift.orientation.model import bundled_checksums
from crisprsift.steps.base import Context, SampleStep


class TypeByCas(SampleStep[CasOptions]):
    tool = "cas_benchmark"
    group, title = "cas", "cas typing"
    options_type = CasOptions
    switch = "also type each array from the cas genes around it"
    columns = CAS.columns
    libraries: ClassVar[Mapping[str, str]] = {"pyrodigal": "pyrodigal", "pyhmmer": "pyhmmer"}

    on_operon: OnOperon | None = None

    def load(self) -> None:
        self._typer = CasTyper(self.options, self.threads)
        self.checksums = self._typer.checksums | bundled_checksums()

    def apply_to_samples(
        self, samples: Iterable[tuple[Sample, list[Array]]], context: Context
    ) -> Iterator[Array]:
        return settle_strands(self._typer.annotate(samples, context.fail, self.on_operon))
