import sys

secret = int(open(sys.argv[1]).read())
for _ in range(3):
    guess = int(input())
    print("yes" if guess == secret else "no", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("three guesses were not enough")
