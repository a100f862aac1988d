from crisprsift.detection.records cimport Copy, Index, Word

cimport cython

@cython.final
cdef class Matcher:
    cdef readonly Index size, length
    cdef const unsigned char[::1] bases
    cdef Index _origin, _direction
    cdef Word[5] _columns, _columns_reversed

    cdef int aim(self, const unsigned char* repeat, Index length, bint backwards) noexcept nogil
    cdef Index mismatches(self, Index start, Index columns) noexcept nogil
    cdef Index unknown(self, Index start, Index end) noexcept nogil
    cdef Copy first_copy(self, Index start, Index stop, Index max_edits, double gap_gain) noexcept nogil
    cdef Copy best_straight(self, Index first, Index last, Index expected) noexcept nogil
    cdef inline int _code(self, Index at) noexcept nogil
    cdef Copy _search(self, Word* columns, Index at, Index stop, Index step, Index max_edits) noexcept nogil
