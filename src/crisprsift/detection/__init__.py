"""Candidate arrays from sequence: seeds, then copies, then boundaries."""

from crisprsift.detection.options import DetectionOptions
from crisprsift.detection.scanning import SampleScan, search_samples

__all__ = ["DetectionOptions", "SampleScan", "search_samples"]
