"""A random forest's judgement of whether a candidate is a CRISPR array."""
