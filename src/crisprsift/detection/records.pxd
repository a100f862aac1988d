# The C types that the compiled modules share.

ctypedef Py_ssize_t Index
ctypedef unsigned long long Word

# 0-based and half-open; a partial copy reaches past the contig. `errors` counts its differences from the
# repeat, and is negative for "no copy".
cdef struct Copy:
    Index start
    Index end
    Index errors
