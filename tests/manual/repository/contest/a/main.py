# A wrong solution: it should divide and round up.
total, size = map(int, input().split())
print(total // size)
