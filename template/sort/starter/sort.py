import sys

words = sys.stdin.read().split()
# TODO: print the numbers in order.
