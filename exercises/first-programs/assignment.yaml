id: first-programs
title: A first week of programs
reference: ../../reference/first-programs
support: ../../reference/first-programs/support.py
seed: 480213
introduction: |
  Seven small programs, each in a file of its own. Try one with `python badge.py`.

  Word your prompts as you like: the text that you give to `input` is not judged. All else that a program prints is,
  so take out any `print` that you added to hunt a bug.
mistakes:
  - id: splits-at-each-space
    title: Extra spaces stop the program
    change: {in: badge.py, from: .split(), to: '.split(" ")'}
    credit: 0.5
    hint: '`split(" ")` makes an empty word between two spaces. Plain `split()` takes any run of spaces as one gap.'
  - id: capitals-as-typed
    title: The capitals are left as they were typed
    change: {in: badge.py, from: .title().split(), to: .split()}
    credit: 0.5
    hint: A text has a method that gives each word one capital. Look for it in `help(str)`.
  - id: percent-not-divided
    title: The percentage is used as it is
    change: {in: bill.py, from: percent / 100, to: percent}
    credit: 0.5
    hint: A tip of 15 percent is 15 *hundredths* of the cost.
  - id: round-drops-zeros
    title: A last zero is missing
    change: {in: bill.py, from: "{total / people:.2f}", to: "{round(total / people, 2)}"}
    credit: 0.75
    hint: '`round` gives a number, and the number 12.50 prints as `12.5`. To fix how it *looks*, format it: `f"{x:.2f}"`.'
  - id: limit-left-out
    title: A weight right at a limit goes up a class
    change:
      - {in: postage.py, from: grams <= 100, to: grams < 100}
      - {in: postage.py, from: grams <= 750, to: grams < 750}
      - {in: postage.py, from: grams <= 2000, to: grams < 2000}
      - in: postage.py
        from: 'if grams <= 100: print("letter") elif grams <= 750: print("large letter") elif grams <= 2000:'
        to: |
          if grams < 100:
              print("letter")
          elif grams < 750:
              print("large letter")
          elif grams < 2000:
    credit: 0.75
    hint: '"Up to 100" includes 100. Which of `<` and `<=` says that?'
  - id: hour-24
    title: The hour 24 is accepted
    change: {in: ask_time, from: hours < 24, to: hours <= 24}
    credit: 0.75
    hint: The last minute of a day is 23:59.
  - id: crashes-on-text
    title: Text that is no time stops the program
    change: {in: ask_time, from: except ValueError, to: except ZeroDivisionError}
    credit: 0.5
    hint: '`int("noon")` raises `ValueError`. Catch that with `try` and `except`, inside the loop that asks.'
  - id: order-of-sighting
    title: The birds are not in alphabetical order
    change: {in: birds.py, from: sorted(counts), to: counts}
    credit: 0.5
    hint: A dict keeps its keys in the order in which they were added. `sorted` gives them in alphabetical order.
  - id: capitals-counted-apart
    title: '`Crow` and `crow` are counted apart'
    change: {in: birds.py, from: input().lower(), to: input()}
    credit: 0.5
    hint: Make each name lower case *before* you count it.
  - id: never-a-six
    title: The dice never show a six
    change: {in: dice.py, from: "randint(1, 6)", to: "randrange(1, 6)"}
    credit: 0.5
    hint: '`randint(a, b)` can give `b`. Like `range`, `randrange(a, b)` stops before it.'
  - id: pass-mark-fails
    title: A mark of just 50 does not pass
    change: {in: passed.py, from: ">= 50", to: "> 50"}
    credit: 0.75
    hint: '"At least 50" includes 50.'
