"""Other detectors' files, read as they are written."""
