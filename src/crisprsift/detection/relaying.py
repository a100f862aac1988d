"""An array laid again within its own flanks, once the contig is gone."""

from dataclasses import replace

from crisprsift.core.arrays import Array, Flag, in_flag_order
from crisprsift.detection.refinement import Candidate, to_array

# What only the contig can tell.
_CONTIG_FLAGS = (Flag.CONTIG_START, Flag.CONTIG_END, Flag.MAY_SPAN_ORIGIN)


class Surroundings:
    """An array with its flanks, on its canonical strand, so that its mirror image is laid alike."""

    def __init__(self, array: Array) -> None:
        self._given = array
        self.array = turned = array.canonical()
        self.text = turned.left_flank + turned.sequence + turned.right_flank
        self._origin = turned.start - len(turned.left_flank)
        # 0-based and half-open, in `text`.
        self.spans = [
            (part.start - self._origin, part.end + 1 - self._origin)
            for part in turned.parts()
            if part.is_repeat
        ]

    def laid(self, candidate: Candidate) -> Array:
        """The array that has these copies of `text`, on the strand of the one given."""
        given = self._given
        array = to_array(candidate, memoryview(self.text.encode()), given.sample, given.contig)
        flags = [flag for flag in array.flags if flag not in _CONTIG_FLAGS]
        flags += (flag for flag in self.array.flags if flag in _CONTIG_FLAGS)
        shift = self._origin - 1
        array = replace(array, start=array.start + shift, end=array.end + shift, flags=in_flag_order(flags))
        if self.array is not given:
            mirror = given.start + given.end
            array = replace(array.reverse_complement(), start=mirror - array.end, end=mirror - array.start)
        size = given.contig_length
        if size and not 1 <= array.start <= array.end <= size:
            start = (array.start - 1) % size + 1
            array = replace(array, start=start, end=start + array.end - array.start)
            array = array.flagged(Flag.SPANS_ORIGIN) if array.end > size else array
        return replace(array, contig_length=size)
