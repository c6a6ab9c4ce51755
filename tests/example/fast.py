input()
best = here = 0
for number in map(int, input().split()):
    here = max(here + number, 0)
    best = max(best, here)
print(best)
