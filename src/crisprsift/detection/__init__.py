"""Candidate arrays from sequence: seeds, then copies, then boundaries."""

from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.scanning import SampleScan, find_in_contigs, scan_samples

__all__ = ["DetectionOptions", "SampleScan", "find_in_contigs", "scan_samples"]
