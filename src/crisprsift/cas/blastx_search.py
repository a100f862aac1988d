"""Find Cas genes as Nethery et al. 2021 do: blastx against subtype-labelled proteins."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

from crisprsift.cas.genes import CasGene
from crisprsift.cas.operons import Operon, find_operons
from crisprsift.cas.reference import read_proteins
from crisprsift.cas.windows import Span, genes_in, windows_around
from crisprsift.core.errors import DataError
from crisprsift.formats.sequences import Replicon

# Neighbouring genes overlap by a few codons; matches that share more than this are one gene.
MAX_OVERLAP = 0.5
_BACTERIAL_CODE = "11"


class BlastxSearch:
    needs_arrays = True

    def __init__(self, proteins: Path, max_evalue: float, min_identity: float, flank: int) -> None:
        for program in ("blastx", "makeblastdb"):
            if not shutil.which(program):
                raise DataError(f"{program} is not on the PATH: install NCBI BLAST+ (Debian: ncbi-blast+)")
        self._max_evalue, self._min_identity, self._flank = max_evalue, min_identity, flank
        self._proteins = sorted(set(read_proteins(proteins)))
        self.checksums = (("cas_proteins", hashlib.sha256(repr(self._proteins).encode()).hexdigest()),)
        self._folder = tempfile.mkdtemp(prefix="crisprsift-")
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        # BLAST gives meanings to parts of a header, so it sees only numbers.
        fasta = "".join(f">p{number}\n{each.sequence}\n" for number, each in enumerate(self._proteins))
        self._run(["makeblastdb", "-dbtype", "prot", "-title", "cas", "-out", "cas"], fasta)

    def places(self, contigs: Sequence[Replicon], arrays: Sequence[Sequence[Span]]) -> list[list[Span]]:
        """The paper looks only in the arrays' flanks."""
        return list(map(list, arrays))

    def find_operons(self, contig: str, places: Sequence[Span]) -> list[Operon]:
        return [
            operon
            for window in windows_around(places, self._flank, len(contig))
            for operon in find_operons(genes_in(contig, window, places, self._find_genes), *window)
        ]

    def _find_genes(self, sequence: str, arrays: Sequence[Span]) -> list[CasGene]:
        command = [
            "blastx",
            "-db",
            "cas",
            "-query_gencode",
            _BACTERIAL_CODE,
            "-evalue",
            str(self._max_evalue),
        ]
        # By default, one common gene's matches would crowd out the other genes'.
        command += ["-max_target_seqs", str(len(self._proteins))]
        command += ["-outfmt", "6 sseqid qstart qend pident bitscore"]
        matches = []
        for line in self._run(command, f">window\n{sequence}\n").splitlines():
            subject, first, last, identity, score = line.split("\t")
            if float(identity) >= self._min_identity:
                name, subtype, _ = self._proteins[int(subject[1:])]
                start, end = sorted((int(first), int(last)))
                strand = "+" if start == int(first) else "-"
                matches.append(CasGene(name, start, end, strand, float(score), {subtype: 1}))
        genes: list[CasGene] = []
        for match in sorted(matches, key=lambda match: -match.score):
            if not any(_same_gene(match, gene) for gene in genes):
                genes.append(match)
        return genes

    def _run(self, command: list[str], text: str) -> str:
        # BLAST splits paths at spaces, hence the working folder; and it reports its use to NCBI unless told.
        environment = {**os.environ, "BLAST_USAGE_REPORT": "false"}
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, cwd=self._folder, env=environment
        )
        if done.returncode:
            raise DataError(f"{command[0]} failed: {done.stderr.strip() or f'exit code {done.returncode}'}")
        return done.stdout


def _same_gene(one: CasGene, other: CasGene) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared > MAX_OVERLAP * min(one.end - one.start, other.end - other.start)
