"""Sequences, tables and other tools' formats, in and out."""
