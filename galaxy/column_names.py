"""Print the galaxy.json that gives each table's output its column names.

A step passes on the columns that it doesn't know, so only the table itself can say what they are.
"""

import csv
import json
import sys
from pathlib import Path


def column_names(table: Path) -> list[str]:
    with open(table, encoding="utf-8", newline="") as file:
        return next(csv.reader(file, delimiter="\t"), [])


tables = map(Path, sys.argv[1:])
print(json.dumps({table.stem: {"metadata": {"column_names": column_names(table)}} for table in tables}))
