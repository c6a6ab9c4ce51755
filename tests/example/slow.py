n, numbers = int(input()), list(map(int, input().split()))
print(max(sum(numbers[i:j + 1]) for i in range(n) for j in range(i, n)))
