"""Each step of the analysis, declared once: its options, scope, columns, tables and provenance.

The commands, `Pipeline`, the upload page and the wrappers read these. A step joins the packages that hold
the biology, which know nothing of each other.
"""
