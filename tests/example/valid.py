n, numbers = int(input()), input().split()
if not 1 <= n == len(numbers):
    raise SystemExit(f"expected {n} numbers, found {len(numbers)}")
