"""Names of types (IV), subtypes (IV-A) and variants (IV-A1), and how far a repeat family reaches."""

import re

UNASSIGNED = "unassigned"
# Repeats this many edits apart or fewer count as one family, as in CRISPRclassify's test of new repeats.
FAMILY_RADIUS = 6

# The numbered members of V-U are subtypes of their own, not variants.
_LABEL = re.compile(r"(?P<subtype>[IVX]+-(?:U[0-9]+|[A-Z]+))(?:[0-9]+|[_-][A-Z0-9]+)?")
_DECORATION = re.compile(r"^(?:CAS[ _-]*)?(?:(?:SUB)?TYPE[ _-]*)?")


def read_label(text: str) -> str | None:
    """Our spelling of a subtype or variant, such as `Type i-e`; None if it is neither."""
    label = _DECORATION.sub("", re.sub("[\u2010-\u2015\u2212]", "-", text.strip().upper()))
    return label if _LABEL.fullmatch(label) else None


def subtype_of(label: str) -> str:
    """A variant's subtype; any other label as it is."""
    match = _LABEL.fullmatch(label)
    return match["subtype"] if match else label


def type_of(subtype: str) -> str:
    return subtype.partition("-")[0]
