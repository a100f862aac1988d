from crisprsift.detection.boundaries cimport Columns
from crisprsift.detection.records cimport Index, Profile

cdef bint find_tip(Columns columns, Profile* repeat, bint had_tip) noexcept nogil
cdef Index tip_slack(Columns columns, Index length) noexcept nogil
cdef Index join_other_arm(Columns columns, Index direction) noexcept nogil
cdef int spell_tip(Columns columns, Index arm, Index length, Index tip, unsigned char* codes) noexcept nogil
