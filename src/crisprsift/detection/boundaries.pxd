from crisprsift.detection.records cimport Copy, Index

cimport cython

@cython.final
cdef class Columns:
    cdef const unsigned char[::1] _bases
    cdef bint _by_likelihood
    cdef Copy[64] _copies
    cdef Index _n_copies, _n_voters, _n_counted, _length, _direction
    cdef double _agreement
    cdef Index[64] _origins
    cdef double[64] _decay_costs
    cdef int[68][5] _tallies
    cdef int[5] _counts
    # For a weak, then a strong base: a column's log odds, and each copy's in a conserved or variable one.
    cdef double[10] _odds

    cdef int align(self, const Copy* copies, Index count, Index length) noexcept nogil
    cdef Index extend_repeat(self, Index direction, double agreement, unsigned char* middle) noexcept nogil
    cdef int _choose_voters(self) noexcept nogil
    cdef Index _reach_without_decayed(self, Index reach) noexcept nogil
    cdef double _gain(self, Index* reach, Index left_out, Index also_left_out) noexcept nogil
    cdef int _count(self, Index column, Index left_out, Index also_left_out) noexcept nogil
    cdef inline int _vote(self, Index voter, Index column) noexcept nogil
