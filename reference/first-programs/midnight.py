def ask_time():
    while True:
        try:
            hours, minutes = map(int, input("Time: ").split(":"))
        except ValueError:
            continue
        if 0 <= hours < 24 and 0 <= minutes < 60:
            return hours, minutes


def main():
    hours, minutes = ask_time()
    print(24 * 60 - (hours * 60 + minutes))


if __name__ == "__main__":
    main()
