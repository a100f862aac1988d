from crisprsift.detection.records cimport Index

cimport cython

@cython.final
cdef class KnownEnds:
    cdef unsigned int[65536] _words
    cdef unsigned short[65536] _counts

    cdef Index count(self, Index word) noexcept nogil
    cdef Index _slot(self, Index word) noexcept nogil
