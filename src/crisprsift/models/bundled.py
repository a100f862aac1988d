"""Where the bundled data lies. Importing this loads no library."""

from pathlib import Path

BUNDLED_DATA = Path(__file__).parent.parent / "data"
TYPED_REPEATS = BUNDLED_DATA / "typed_repeats.tsv"
