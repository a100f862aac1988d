"""Upper-case DNA strings."""

IUPAC_CODES = "ACGTRYKMBVDHSWN"
COMPLEMENTS = "TGCAYRMKVBHDSWN"

_COMPLEMENT = bytes.maketrans(IUPAC_CODES.encode(), COMPLEMENTS.encode())


def reverse_complement(sequence: str) -> str:
    return sequence.encode().translate(_COMPLEMENT)[::-1].decode()


def canonical(sequence: str) -> str:
    """The one spelling that a sequence shares with its reverse complement."""
    return min(sequence, reverse_complement(sequence))


def gc_content(sequence: str) -> float:
    return (sequence.count("G") + sequence.count("C")) / len(sequence) if sequence else 0.0


def is_dna(sequence: str) -> bool:
    return not sequence.encode().translate(None, IUPAC_CODES.encode())
