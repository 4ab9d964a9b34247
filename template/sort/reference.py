import sys

words = sys.stdin.read().split()
for number in sorted(words, key=int):
    print(number)
