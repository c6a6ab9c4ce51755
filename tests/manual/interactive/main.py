for guess in 1, 2, 3:
    print(guess, flush=True)
    if input() == "yes":
        break
