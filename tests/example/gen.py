import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 6)
print(n)
print(*(random.randint(-9, 9) for _ in range(n)))
