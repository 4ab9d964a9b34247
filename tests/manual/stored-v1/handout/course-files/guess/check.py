import sys

sys.exit(42 if input() == sys.argv[4] else 43)
