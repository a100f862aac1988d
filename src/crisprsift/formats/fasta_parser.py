"""FASTA bytes to blocks of whole contigs, with no Python object per line or contig."""

from array import array
from collections.abc import Iterator
from typing import Any

import cython
from cython.cimports.libc.string import memchr, memcpy

from crisprsift.core.errors import DataError
from crisprsift.sequence.dna import IUPAC_CODES

Text: Any = cython.typedef(cython.const[cython.uchar][::1])
Bytes: Any = cython.typedef(cython.uchar[::1])
Offsets: Any = cython.typedef(cython.longlong[::1])
Index: Any = cython.typedef(cython.Py_ssize_t)

# Over twice the largest chromosome of wheat.
MAX_CONTIG_LENGTH = 2_000_000_000
MAX_NAME_LENGTH = 100_000
_MAX_NAME_LENGTH = cython.declare(Index, MAX_NAME_LENGTH)

# A block ends at the first header past either size.
_BLOCK_BASES = cython.declare(Index, 1_000_000)
_BLOCK_CONTIGS = cython.declare(Index, 8192)

# Those who scan a block may read whole words past its last base.
_PADDING = cython.declare(Index, 64)

_BEFORE_NAME = cython.declare(cython.int, 0)
_NAME = cython.declare(cython.int, 1)
_DESCRIPTION = cython.declare(cython.int, 2)
_SEQUENCE = cython.declare(cython.int, 3)

_INVALID = cython.declare(cython.uchar, 0)
_SKIPPED = cython.declare(cython.uchar, 1)


def _base_table() -> bytes:
    table = bytearray([_INVALID]) * 256
    for letter, base in zip(IUPAC_CODES + "UX", IUPAC_CODES + "TN", strict=True):
        table[ord(letter)] = ord(base)
    # White space, and the byte-order marks of concatenated files.
    for byte in b" \t\n\r\v\f\x1a\xef\xbb\xbf":
        table[byte] = _SKIPPED
    return bytes(table)


_BASES = cython.declare(Text, _base_table())


def _tag_words(tag: bytes) -> tuple[int, int, int]:
    """Its last eight bytes, the eight before, and a mask of those that it has."""
    older = tag[-16:-8]
    return int.from_bytes(tag[-8:]), int.from_bytes(older), int.from_bytes(b"\xff" * len(older))


# As NCBI and Bakta, Unicycler and others mark a closed contig.
CIRCULAR_TAG = "[topology=circular]"
_CIRCULAR_TAGS = cython.declare(cython.ulonglong[9])
_CIRCULAR_TAGS[:] = [
    word for tag in (b"topology=circular", b" circular=true", b" circular=y") for word in _tag_words(tag)
]


class Block:
    """Whole contigs end to end: contig i is `bases[offsets[i]:offsets[i + 1]]`, in upper-case IUPAC codes.

    A block is filled again and again, because fresh memory costs as much as parsing does.
    """

    def __init__(self) -> None:
        self.count = 0
        self.bases = bytearray()
        self.names = bytearray()
        self.offsets = array("q", bytes(8 * (_BLOCK_CONTIGS + 1)))
        self.name_offsets = array("q", self.offsets)
        self.name_hashes = array("q", self.offsets)
        self.is_circular = bytearray(_BLOCK_CONTIGS + 1)

    @property
    def length(self) -> int:
        return self.offsets[self.count]

    def name(self, index: int) -> str:
        name = self.names[self.name_offsets[index] : self.name_offsets[index + 1]]
        return name.decode(errors="backslashreplace")

    def sequence(self, index: int) -> memoryview:
        return memoryview(self.bases)[self.offsets[index] : self.offsets[index + 1]]


@cython.final
@cython.cclass
class FastaParser:
    """Reads chunks of FASTA text, the first of which starts with `>` on line `line`."""

    _chunks: object
    _source: str
    _chunk: bytes
    _at: Index
    _line: Index
    _state: cython.int
    _count: Index
    _n_bases: Index
    _n_name_bytes: Index
    _invalid_byte: cython.int
    # The last 16 bytes of the description, in lower case: it may come in several chunks.
    _older: cython.ulonglong
    _newer: cython.ulonglong
    _is_circular: cython.bint

    def __init__(self, chunks: Iterator[bytes], source: str, line: Index) -> None:
        self._chunks = chunks
        self._source = source
        self._chunk = b""
        self._line = line
        self._state = _SEQUENCE
        self._invalid_byte = -1

    def fill(self, block: Block) -> bool:
        """Put the next contigs in `block`. False when there are none left."""
        self._count = self._n_bases = self._n_name_bytes = 0
        while self._has_text() and not self._parse_chunk(block):
            pass
        if self._state == _BEFORE_NAME:
            raise self._error("a header without a name")
        block.count = self._count
        if not block.names[: self._n_name_bytes].isascii():
            self._trim_names(block)
        return self._count > 0

    def _trim_names(self, block: Block) -> None:
        """A table's cells lose the spaces around them, the no-break ones too, so names must as well."""
        trimmed = [block.name(index).strip().encode() for index in range(block.count)]
        if not all(trimmed):
            raise DataError(f"{self._source}: a header has only a no-break space for its name")
        block.names[:] = b"".join(trimmed)
        for index, name in enumerate(trimmed):
            start = block.name_offsets[index]
            block.name_offsets[index + 1] = start + len(name)
            block.name_hashes[index] = _hash(block.names, start, start + len(name))

    def _has_text(self) -> bool:
        while self._at == len(self._chunk):
            chunk = next(self._chunks, None)  # type: ignore[call-overload]
            if chunk is None:
                return False
            self._chunk, self._at = chunk, 0
        return True

    def _parse_chunk(self, block: Block) -> bool:
        """Parse to the end of the chunk, or return True at the header that starts the next block."""
        _reserve(block.bases, self._n_bases + len(self._chunk) + _PADDING)
        _reserve(block.names, self._n_name_bytes + len(self._chunk))
        text: Text = self._chunk
        bases: Bytes = block.bases
        names: Bytes = block.names
        offsets: Offsets = block.offsets
        name_offsets: Offsets = block.name_offsets
        name_hashes: Offsets = block.name_hashes
        is_circular: Bytes = block.is_circular
        is_full: cython.bint = False
        has_bad_name: cython.bint = False
        with cython.nogil:
            while self._at < text.shape[0] and self._invalid_byte < 0 and not (is_full or has_bad_name):
                if self._state != _SEQUENCE:
                    has_bad_name = not self._read_header(text, names)
                    name_offsets[self._count] = self._n_name_bytes
                    is_circular[self._count - 1] = self._is_circular
                    has_bad_name |= self._n_name_bytes - name_offsets[self._count - 1] > _MAX_NAME_LENGTH
                    if self._state > _NAME or self._at == text.shape[0]:
                        name_hashes[self._count - 1] = _hash(
                            names, name_offsets[self._count - 1], self._n_name_bytes
                        )
                elif text[self._at] != ord(">"):
                    self._read_sequence(text, bases)
                elif self._n_bases >= _BLOCK_BASES or self._count == _BLOCK_CONTIGS:
                    is_full = True
                else:
                    self._count += 1
                    self._at += 1
                    self._state = _BEFORE_NAME
                    self._older = self._newer = self._is_circular = 0
                offsets[self._count] = self._n_bases
        if has_bad_name and self._state == _BEFORE_NAME:
            raise self._error("a header without a name")
        if has_bad_name:
            raise self._error(f"a contig name is longer than the limit of {MAX_NAME_LENGTH:,} characters")
        if self._invalid_byte >= 0:
            raise self._invalid_base()
        if self._count and self._n_bases - offsets[self._count - 1] > MAX_CONTIG_LENGTH:
            raise self._error(f"a contig is longer than the limit of {MAX_CONTIG_LENGTH:,} nt")
        return is_full

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _read_header(self, text: Text, names: Bytes) -> cython.int:
        """Keep the header's first word and pass the rest of its line. False if there is no word."""
        at: Index = self._at
        length: Index = self._n_name_bytes
        size: Index = text.shape[0]
        if self._state == _BEFORE_NAME:
            while at < size and text[at] in b" \t":
                at += 1
            if at < size:
                if text[at] <= ord(" "):
                    return False
                self._state = _NAME
        if self._state == _NAME:
            while at < size and text[at] > ord(" "):
                names[length] = text[at]
                length += 1
                at += 1
            if at < size:
                self._state = _DESCRIPTION
        if self._state == _DESCRIPTION:
            end: Index = _find(text, ord("\r"), at, _find(text, ord("\n"), at, size))
            self._read_description(text, at, end)
            at = end
            if at < size:
                self._state = _SEQUENCE
        self._at, self._n_name_bytes = at, length
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _read_description(self, text: Text, start: Index, stop: Index) -> cython.int:
        older: cython.ulonglong = self._older
        newer: cython.ulonglong = self._newer
        at: Index
        tag: Index
        for at in range(start, stop):
            older = older << 8 | newer >> 56
            newer = newer << 8 | text[at] | 32
            for tag in range(0, 9, 3):
                if (
                    newer == _CIRCULAR_TAGS[tag]
                    and older & _CIRCULAR_TAGS[tag + 2] == _CIRCULAR_TAGS[tag + 1]
                ):
                    self._is_circular = True
        self._older, self._newer = older, newer
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _read_sequence(self, text: Text, bases: Bytes) -> cython.int:
        """Append the lines up to the next header. At an invalid byte, stay where they start."""
        at: Index = self._at
        stop: Index = _find(text, ord(">"), at, text.shape[0])
        length: Index = self._n_bases
        n_lines: Index = 0
        source: cython.p_const_uchar = cython.address(text[0])
        target: cython.p_uchar = cython.address(bases[0])
        while at < stop:
            line_end: Index = _find(text, ord("\n"), at, stop)
            width: Index = line_end - at - (line_end > at and text[line_end - 1] == ord("\r"))
            memcpy(target + length, source + at, width)
            length += width
            n_lines += line_end < stop
            step: Index = line_end + 1 - at
            at += step
            # Most lines are as long as the last, and a copy of a fixed size needs no call.
            # A line break that is copied by mistake is dropped below.
            while step == width + 1 <= 97 and at + 97 <= stop and source[at + width] == ord("\n"):
                memcpy(target + length, source + at, 96)
                length += width
                n_lines += 1
                at += step
        if not (_is_plain(bases, self._n_bases, length) or _upper_case(bases, self._n_bases, length)):
            for at in range(self._n_bases, length):
                n_lines += target[at] == ord("\n")
            length = self._normalise(bases, self._n_bases, length)
        if self._invalid_byte < 0:
            self._at, self._n_bases = stop, length
            self._line += n_lines
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _normalise(self, bases: Bytes, start: Index, stop: Index) -> Index:
        """Turn each byte into its base, dropping white space, and return the new end."""
        at: Index
        end: Index = start
        table: cython.p_const_uchar = cython.address(_BASES[0])
        for at in range(start, stop):
            base: cython.uchar = table[bases[at]]
            if base == _INVALID:
                self._invalid_byte = bases[at]
                break
            bases[end] = base
            end += base != _SKIPPED
        return end

    def _invalid_base(self) -> DataError:
        at = self._chunk.upper().index(self._invalid_byte, self._at)
        self._line += self._chunk.count(b"\n", self._at, at)
        character = chr(self._chunk[at])
        if character.upper() in "EFIJLOPQZ*":
            return self._error(f"{character!r} is not a base: this looks like protein, and DNA is needed")
        if character in "-.":
            return self._error(f"{character!r} is not a base: remove the gaps from an alignment")
        return self._error(f"{character!a} is not a base")

    def _error(self, problem: str) -> DataError:
        return DataError(f"{self._source}, line {self._line}: {problem}")


def _reserve(buffer: bytearray, size: int) -> None:
    if len(buffer) <= size:
        buffer.extend(bytes(size - len(buffer) + 1))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _find(text: Text, byte: cython.int, start: Index, stop: Index) -> Index:
    """Where `byte` first occurs from `start` on, or `stop`."""
    if start >= stop:
        return stop
    first: cython.p_const_uchar = cython.address(text[start])
    found: cython.p_const_uchar = cython.cast(cython.p_const_uchar, memchr(first, byte, stop - start))
    return start + (found - first) if found else stop


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _upper_case(bases: Bytes, start: Index, stop: Index) -> cython.int:
    """Upper-case in place, and tell whether that makes it plain."""
    at: Index
    first: cython.p_uchar = cython.address(bases[start])
    for at in range(stop - start):
        letter: cython.uchar = first[at] - ord("a")
        first[at] -= 32 if letter < 26 else 0
    return _is_plain(bases, start, stop)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _is_plain(bases: Bytes, start: Index, stop: Index) -> cython.int:
    """Whether all is A, C, G, T or N. Branchless, so that it vectorises."""
    at: Index
    other: cython.uchar = 0
    for at in range(start, stop):
        not_a: cython.uchar = bases[at] ^ ord("A")
        not_c_or_g: cython.uchar = (bases[at] | 4) ^ ord("G")
        not_t: cython.uchar = bases[at] ^ ord("T")
        not_n: cython.uchar = bases[at] ^ ord("N")
        other |= min(not_a, not_c_or_g, not_t, not_n)
    return other == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _hash(names: Bytes, start: Index, stop: Index) -> cython.longlong:
    """FNV-1a, less its sign bit."""
    at: Index
    state: cython.ulonglong = 0xCBF29CE484222325
    prime: cython.ulonglong = 0x100000001B3
    for at in range(start, stop):
        state = (state ^ names[at]) * prime
    return state >> 1
