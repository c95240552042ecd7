while True:
    try:
        h, m = input("Time: ").split(":")
        if int(h) in range(25) and int(m) in range(60):
            break
    except ValueError:
        pass
print(1440 - 60 * int(h) - int(m))
