"""The few lines with which `run` says what it found and what to open."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from crisprsift.formats.delimited import Table
from crisprsift.results.tables import ARRAYS, REPORT, SAMPLES, SYSTEMS
from crisprsift.results.tallies import TALLY

_MOST_NAMED = 8


def closing_lines(folder: Path) -> Iterator[str]:
    tallies = [TALLY.read(row) for row in Table(folder / SAMPLES.file, TALLY.names)]
    arrays, spacers = sum(each.n_arrays for each in tallies), sum(each.n_spacers for each in tallies)
    found = f"Found {_count(arrays, 'array')} with {_count(spacers, 'spacer')} in {_count(len(tallies), 'sample')}"
    subtypes = Counter(subtype for tally in tallies for subtype in tally.subtypes)
    named = sorted(sorted(subtypes, key=lambda subtype: (-subtypes[subtype], subtype))[:_MOST_NAMED])
    listed = ", ".join(named) + (
        f" and {len(subtypes) - len(named)} more" if len(subtypes) > len(named) else ""
    )
    if (folder / SYSTEMS.file).exists():
        systems = _count(sum(each.n_systems or 0 for each in tallies), "CRISPR-Cas system")
        orphans = _count(sum(each.n_orphan_arrays or 0 for each in tallies), "orphan array")
        yield f"{found}."
        yield f"{systems}{listed and f' ({listed})'} and {orphans}."
    else:
        yield f"{found}{listed and f': {listed}, by their repeats'}."
    yield f"Open {folder / (REPORT if (folder / REPORT).exists() else ARRAYS.file)}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
