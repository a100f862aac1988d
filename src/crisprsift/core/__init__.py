"""The records that steps take and return, and what every step needs: options, errors and threads."""
