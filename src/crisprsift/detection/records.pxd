# The C types that the compiled modules share.

ctypedef Py_ssize_t Index
ctypedef unsigned long long Word

# 0-based and half-open; a partial copy reaches past the contig. `errors` counts its differences from the
# repeat, and is negative for "no copy".
cdef struct Copy:
    Index start
    Index end
    Index errors

# A repeat, with A, C, T and G as 0 to 3. Between `tip_start` and `tip_end` lies the tip of its hairpin, if
# that varies: there any base matches, and a copy may be up to `slack` bases longer or shorter.
cdef struct Profile:
    unsigned char codes[64]
    Index length
    Index tip_start
    Index tip_end
    Index slack
