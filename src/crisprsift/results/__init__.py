"""The result folder: what each table is, and how it is written, merged and accounted for."""
