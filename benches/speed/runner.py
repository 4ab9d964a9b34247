"""A plain runner for one submission: runner.py CASE_DIR COMMAND..."""

import subprocess
import sys
from pathlib import Path


def passes(case: Path) -> bool:
    with case.open() as given:
        run = subprocess.run(
            sys.argv[2:], stdin=given, capture_output=True, text=True, timeout=30, check=False
        )
    return run.returncode == 0 and run.stdout == case.with_suffix(".out").read_text()


print(sum(passes(case) for case in Path(sys.argv[1]).glob("*.in")))
