"""DNA with no CRISPR in it: encoding, searching, comparing, counting and folding."""
