"""Each call's contig in the FASTA, whatever the detector has made of its name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from rapidfuzz.distance.Levenshtein import distance

from crisprsift.core.arrays import Array
from crisprsift.core.errors import DataError
from crisprsift.formats.importers.calls import Call
from crisprsift.formats.sequences import read_contigs
from crisprsift.formats.streams import Source, source_name
from crisprsift.importing.recovery import on_contig

_PUNCTUATION = re.compile(r"[\W_]+")
_VERSION = re.compile(r"\.[0-9]{1,2}$")
# CRISPRidentify drops any such number, as from SPAdes's `cov_12.345`.
_DECIMALS = re.compile(r"\.[0-9]+")
# In `gi|15282445|ref|NC_000918.1|`, the field after the database's.
_ACCESSION = re.compile(r"(?:^|\|)(?:ref|gb|emb|dbj|lcl|ENA)\|([^|]+)")


@dataclass(eq=False, slots=True)
class _Search:
    """A contig of the very name decides. Failing that, the one with a like name that fits best."""

    call: Call
    is_named: bool = False
    arrays: list[Array] = field(default_factory=list)
    misfit: str = ""

    def try_contig(self, sample: str, name: str, contig: bytes) -> None:
        if name == self.call.contig:
            if self.is_named:
                raise self.call.error(
                    f"two contigs are named {name}: make the first word of each header unique"
                )
            self.is_named, self.arrays = True, []
        elif self.is_named:
            return
        try:
            self.arrays.append(on_contig(self.call, sample, name, contig))
        except DataError as error:
            self.misfit = str(error)

    def result(self, fasta: str, is_guess: bool) -> Array:
        ranked = sorted(self.arrays, key=_edits_per_copy)[:2]
        if len(set(map(_edits_per_copy, ranked))) == len(ranked) > 0:
            return ranked[0]
        if ranked:
            names = " and ".join(array.contig for array in ranked)
            raise self.call.error(
                f"this array fits both {names} in {fasta}: give --fasta only its own contig"
            )
        if is_guess:
            raise self.call.error(f"no contig in {fasta} has this array at {self.call.start}-{self.call.end}")
        raise (
            DataError(self.misfit)
            if self.misfit
            else self.call.error(f"{fasta} has no contig {self.call.contig}")
        )


def arrays_on_contigs(results: Sequence[Sequence[Call]], sample: str, fasta: Source) -> list[Array]:
    """An array for each call of each result, in one pass over the FASTA."""
    searches = [[_Search(_against_fasta(call)) for call in calls] for calls in results]
    by_key = defaultdict(list)
    for number, own in enumerate(searches):
        for search in own:
            for key in set().union(*map(_keys, (search.call.contig, *search.call.other_names))):
                by_key[key].append((search, number))
    # Every contig is tried for these, until one of a result's names turns out to be a contig's.
    guessing = {
        number: [_Search(search.call) for search in own]
        for number, own in enumerate(searches)
        if own and all(search.call.contig_is_guess for search in own)
    }
    for name, sequence in read_contigs(fasta):
        named = {each for key in _contig_keys(name) for each in by_key.get(key, ())}
        contig = sequence.encode() if named or guessing else b""
        for search, number in named:
            search.try_contig(sample, name, contig)
            if search.arrays or search.is_named:
                guessing.pop(number, None)
        for guess in chain(*guessing.values()):
            if guess.call.end <= len(contig):
                guess.try_contig(sample, name, contig)
    return [
        search.result(source_name(fasta), is_guess=number in guessing)
        for number, own in enumerate(searches)
        for search in guessing.get(number, own)
    ]


def _against_fasta(call: Call) -> Call:
    """Prokka and Bakta rename contigs, but their own sequence tells which one is meant."""
    if not call.own_contig:
        return call
    sequence = call.sequence or call.own_contig[call.start - 1 : call.end].decode()
    return replace(call, sequence=sequence, own_contig=b"", contig_is_guess=True)


def _edits_per_copy(array: Array) -> float:
    return sum(distance(repeat, array.consensus) for repeat in array.repeats) / array.n_repeats


def _contig_keys(name: str) -> set[str]:
    if "." not in name:
        return _keys(name)
    stem, _, last = name.rpartition(".")
    return _keys(name) | _keys(_DECIMALS.sub("", name)) | (_keys(stem) if last.isdigit() else set())


def _keys(name: str) -> set[str]:
    """Detectors drop an accession's version or the fields around it, and replace punctuation."""
    spellings = [name, *_ACCESSION.findall(name)]
    spellings += [_VERSION.sub("", spelling) for spelling in spellings]
    return {_PUNCTUATION.sub("_", spelling).strip("_") for spelling in spellings}
