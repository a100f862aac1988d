"""The local upload page."""
