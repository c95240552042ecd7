def ask(question):
    print(question, end=" ")
    return float(input())


def main():
    cost, tip, people = ask("How much?"), ask("Tip?"), ask("How many of you?")
    print("each pays  %.2f" % (cost * (1 + tip / 100) / people))


main()
