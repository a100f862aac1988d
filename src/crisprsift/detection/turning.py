"""Contigs turned to a canonical strand, so that both strands are searched as one text and give mirrored arrays."""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy

from crisprsift.formats.fasta_parser import Block
from crisprsift.sequence.dna import COMPLEMENTS, IUPAC_CODES

Bytes: Any = cython.typedef(cython.uchar[::1])
Offsets: Any = cython.typedef(cython.longlong[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)
Word: Any = cython.typedef(cython.ulonglong)

_COMPLEMENT = cython.declare(cython.uchar[256])
_COMPLEMENT[:] = list(bytes.maketrans(IUPAC_CODES.encode(), COMPLEMENTS.encode()))
# Two neighbouring bases, reverse-complemented in one look-up.
_TURNED_PAIRS = cython.declare(cython.ushort[65536])
for _first in IUPAC_CODES.encode():
    for _second in IUPAC_CODES.encode():
        _TURNED_PAIRS[_first << 8 | _second] = _COMPLEMENT[_second] << 8 | _COMPLEMENT[_first]


def turn_contigs(block: Block) -> bytearray:
    """Reverse-complement, in place, each contig that then sorts first. Returns which were turned."""
    turned = bytearray(block.count)
    is_turned: Bytes = turned
    bases: Bytes = block.bases
    offsets: Offsets = block.offsets
    contig: Index
    with cython.nogil:
        for contig in range(is_turned.shape[0]):
            is_turned[contig] = _turn_if_smaller(bases, offsets[contig], offsets[contig + 1])
    return turned


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _turn_if_smaller(bases: Bytes, start: Index, stop: Index) -> cython.int:
    """Reverse-complement in place if that sorts first, and say whether it did."""
    last: Index = stop - 1
    while start <= last and bases[start] == _COMPLEMENT[bases[last]]:
        start += 1
        last -= 1
    if start > last or bases[start] < _COMPLEMENT[bases[last]]:
        return False
    left = cython.declare(Word, 0)
    right = cython.declare(Word, 0)
    while last - start >= 15:
        memcpy(cython.address(left), cython.address(bases[start]), 8)
        memcpy(cython.address(right), cython.address(bases[last - 7]), 8)
        left, right = _turn_word(right), _turn_word(left)
        memcpy(cython.address(bases[start]), cython.address(left), 8)
        memcpy(cython.address(bases[last - 7]), cython.address(right), 8)
        start += 8
        last -= 8
    while start <= last:
        bases[start], bases[last] = _COMPLEMENT[bases[last]], _COMPLEMENT[bases[start]]
        start += 1
        last -= 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _turn_word(word: Word) -> Word:
    turned: Word = 0
    for _ in range(4):
        turned = turned << 16 | _TURNED_PAIRS[word & 0xFFFF]
        word >>= 16
    return turned
