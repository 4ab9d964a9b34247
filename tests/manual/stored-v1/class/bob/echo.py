print("\x1b[2J" + input()[1:], end="")
