"""Find CRISPR arrays, reject look-alikes and name their subtypes."""

__version__ = "0.1.0"
