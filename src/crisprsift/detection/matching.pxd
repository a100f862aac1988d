from crisprsift.detection.records cimport Copy, Index, Profile, Word

cimport cython

@cython.final
cdef class Matcher:
    cdef readonly Index size, length, fixed
    cdef readonly bint is_turned
    cdef const unsigned char[::1] _bases
    cdef const unsigned char* _codes
    cdef Index _origin, _direction, _near_arm, _slack
    cdef Word _tip_columns
    cdef Word[6] _columns, _columns_reversed

    cdef int turn(self, bint is_turned) noexcept nogil
    cdef int read(self, Index start, Index count, unsigned char* codes) noexcept nogil
    cdef Profile profile_at(self, Index start, Index length) noexcept nogil
    cdef int aim(self, const Profile* repeat, bint backwards) noexcept nogil
    cdef Index mismatches(self, Index start, Index columns) noexcept nogil
    cdef Index unknown(self, Index start, Index end) noexcept nogil
    cdef Copy first_copy(self, Index start, Index stop, Index max_edits, double gap_gain) noexcept nogil
    cdef Copy best_straight(self, Index first, Index last, Index expected) noexcept nogil
    cdef inline int _code(self, Index at) noexcept nogil
    cdef Copy _lay(self, Index first, Index last, Index expected, Index enough) noexcept nogil
    cdef Copy _search(self, Word* columns, Index at, Index stop, Index step, Index max_edits) noexcept nogil
