"""Find the CRISPR-Cas systems of an assembly, and settle each array's call by them."""
