# A right solution. It works backwards from square 100 until the distances have settled.
import sys

numbers = list(map(int, sys.stdin.read().split()))
ends = dict(zip(numbers[2::2], numbers[3::2]))
left = [99] * 100 + [0]
for _ in range(30):
    for at in range(99, 0, -1):
        left[at] = 1 + min(left[ends.get(s, s)] for s in range(at + 1, min(at + 7, 101)))
print(left[1])
