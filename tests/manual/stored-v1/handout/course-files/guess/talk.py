import sys

print("ping", flush=True)
sys.exit(42 if input() == "ping" else 43)
