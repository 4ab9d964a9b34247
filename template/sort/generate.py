"""Prints one input for SEED and SIZE. Size 1 is the smallest, and a seed always gives the same."""

import random
import sys

seed, size = map(int, sys.argv[1:])
draw = random.Random(seed)
print(*(draw.randint(-10 * size, 10 * size) for _ in range(size + 1)))
