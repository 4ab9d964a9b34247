import sys
from pathlib import Path

total = sum(map(float, Path("numbers.txt").read_text().split()))
Path("mean.txt").write_text(f"{total / int(Path(sys.argv[1]).read_text())}\n")
