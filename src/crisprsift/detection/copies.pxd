from crisprsift.detection.matching cimport Matcher
from crisprsift.detection.records cimport Copy, Index, Profile

cimport cython

@cython.final
cdef class Walker:
    cdef Copy* copies
    cdef Index count
    cdef Matcher _matcher
    cdef Index _min_spacer, _max_spacer, _max_repeat, _first, _spacer, _longest
    cdef bint _is_lenient, _is_probe

    cdef int follow(self, const Profile* repeat, Copy anchor, Index spacer, Index most, bint is_probe) noexcept nogil
    cdef int mirror(self) noexcept nogil
    cdef int _reverse(self) noexcept nogil
    cdef int _walk(self, Copy anchor, Index most) noexcept nogil
    cdef int _add(self, Copy copy) noexcept nogil
    cdef Copy _sound_copy(self, Index end) noexcept nogil
    cdef Copy _masked_copy(self, Index start, Index stop) noexcept nogil
    cdef Copy _degenerate_copy(self, Index end) noexcept nogil
    cdef bint _starts_well(self, Copy copy) noexcept nogil
    cdef bint _can_end_array(self, Copy copy) noexcept nogil
    cdef Copy _damaged_copy(self, Index gap_start, Index gap_end) noexcept nogil
    cdef int _drop_stray_end(self) noexcept nogil
    cdef int _settle_end(self) noexcept nogil
    cdef Copy _partial_copy(self, Index end) noexcept nogil
    cdef int _stop_at_other_repeat(self) noexcept nogil
    cdef bint _is_even_run(self, Index index) noexcept nogil
    cdef bint _starts_other_array(self, Index index) noexcept nogil
