"""Type each array from the cas genes around it."""
