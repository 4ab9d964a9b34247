import sys

print(int(sys.argv[1]) % 100 + int(sys.argv[2]))
