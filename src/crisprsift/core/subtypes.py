"""Names of types (IV), subtypes (IV-A) and variants (IV-A1), and how far a repeat family reaches."""

import re
from functools import cache

UNASSIGNED = "unassigned"
# Repeats this many edits apart or fewer count as one family, as in CRISPRclassify's test of new repeats.
FAMILY_RADIUS = 6

# The numbered members of V-U are subtypes of their own, not variants.
_LABEL = re.compile(r"(?P<subtype>[IVX]+-(?:U[0-9]+|[A-Z]+))(?:[0-9]+|[_-][A-Z0-9]+)?")
# As Makarova et al. 2020 and later work renamed them.
_RENAMED = {"I-U": "I-G", "V-U1": "V-M", "V-U5": "V-K"}
_DECORATION = re.compile(r"^(?:CAS[ _-]*)?(?:(?:SUB)?TYPE[ _-]*)?")


def read_label(text: str) -> str | None:
    """Our spelling of a subtype or variant, such as `Type i-e`; None if it is neither."""
    label = _DECORATION.sub("", re.sub("[\u2010-\u2015\u2212]", "-", text.strip().upper()))
    return _RENAMED.get(label, label) if _LABEL.fullmatch(label) else None


@cache
def subtype_of(label: str) -> str:
    """A variant's subtype, or an old name's present one; any other label as it is."""
    match = _LABEL.fullmatch(label)
    return _RENAMED.get(match["subtype"], match["subtype"]) if match else label


def type_of(subtype: str) -> str:
    return subtype.partition("-")[0]


def is_subtype(label: str) -> bool:
    """Whether it is more than a bare type, or a word such as `unassigned`."""
    return "-" in label


def may_share(one: str, other: str) -> bool:
    """Whether two subtypes can use one array: type III systems borrow those of type I, and each other's."""
    types = {type_of(one), type_of(other)}
    return one != other and "III" in types and types <= {"I", "III"}
