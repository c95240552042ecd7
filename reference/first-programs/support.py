"""Random cases for the first week's programs."""

NAMES = ["ada", "bo", "chidi", "dara", "emil", "farah", "goro", "hana", "ines", "jun", "kofi", "lena"]
BIRDS = ["crow", "finch", "gull", "heron", "robin", "swift", "wren"]


def some(rng, words, least, most):
    return [str(word) for word in rng.choice(words, rng.integers(least, most + 1))]


def tidy_name(rng):
    return {"stdin": [" ".join(some(rng, NAMES, 1, 3)).title()]}


def hasty_name(rng):
    words = [word.upper() if rng.random() < 0.4 else word for word in some(rng, NAMES, 2, 3)]
    return {"stdin": [" " * rng.integers(3) + (" " * rng.integers(1, 4)).join(words)]}


def meal(rng):
    """Each share is a whole number of cents, so that every right way to work it out rounds alike."""
    people = rng.integers(2, 7)
    return {"stdin": [f"{people * rng.integers(25, 200) / 5:.2f}", rng.choice([5, 10, 15, 20]), people]}


def weight(rng):
    limit = rng.choice([100, 750, 2000])
    return {"stdin": [limit + rng.choice([-1, 1]) * rng.integers(2, 95)]}


def good_time(rng):
    return {"stdin": [f"{rng.integers(24)}:{rng.integers(60):02}"]}


def bad_times_first(rng):
    bad = [f"{rng.integers(25, 40)}:15", f"9:{rng.integers(61, 99)}", "noon", "7.30", "1:2:3"]
    return {"stdin": some(rng, bad, 1, 3) + good_time(rng)["stdin"]}


def sightings(rng):
    return {"stdin": some(rng, BIRDS, 3, 9)}


def mixed_sightings(rng):
    return {"stdin": [bird.title() if rng.random() < 0.5 else bird for bird in some(rng, BIRDS[:3], 4, 8)]}


def throw(rng):
    return {"argv": [rng.integers(2, 7)], "seed": rng.integers(10_000)}


def mark_sheet(rng):
    rows = [f"{name.title()},{rng.integers(20, 100)}\n" for name in rng.choice(NAMES, 5, replace=False)]
    return {"argv": ["marks.csv"], "files": {"marks.csv": "name,mark\n" + "".join(rows)}}
