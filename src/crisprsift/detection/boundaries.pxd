from crisprsift.detection.known_ends cimport KnownEnds
from crisprsift.detection.matching cimport Matcher
from crisprsift.detection.records cimport Copy, Index, Profile

cimport cython

@cython.final
cdef class Columns:
    cdef Copy[64] copies
    cdef Index count
    # Known ends are looked up only for what has the shape of an array.
    cdef bint is_settling
    cdef Matcher _matcher
    cdef bint _by_likelihood
    cdef KnownEnds _known_ends
    # Each copy's codes, with a margin on either side.
    cdef unsigned char[64][232] _rows
    cdef Index _n_voters, _n_counted, _direction
    cdef double _agreement
    cdef Index[64] _voters, _origins
    cdef double[64] _decay_costs
    cdef int[68][6] _tallies
    cdef int[6] _counts
    # For a weak, then a strong base: a column's log odds, and each copy's in a conserved or variable one.
    cdef double[10] _odds

    cdef int take(self, const Copy* copies, Index count) noexcept nogil
    cdef int load(self) noexcept nogil
    cdef const unsigned char* row(self, Index index) noexcept nogil
    cdef Index extend(self, Index direction, Index arm, double agreement, unsigned char* codes) noexcept nogil
    cdef Index _gap(self, Index index, Index direction) noexcept nogil
    cdef int _face(self, Index direction, Index arm) noexcept nogil
    cdef bint _ends_in_a_duplicate(self, Index outermost) noexcept nogil
    cdef const unsigned char* _beside(self, Index index) noexcept nogil
    cdef Index _reach_without_decayed(self, Index reach) noexcept nogil
    cdef Index _reach_of_family(self, Index reach) noexcept nogil
    cdef double _family_score(self, Index* reach, Index left_out) noexcept nogil
    cdef double _gain(self, Index* reach, Index left_out, Index also_left_out) noexcept nogil
    cdef double _column_odds(self, int base) noexcept nogil
    cdef int _count(self, Index column, Index left_out, Index also_left_out) noexcept nogil
    cdef inline int _vote(self, Index voter, Index column) noexcept nogil
