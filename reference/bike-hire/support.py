"""Tables of trips for the cases of bike-hire."""

import pandas as pd

STATIONS = ["Harbour", "Library", "Market", "Park", "Station"]


def some_trips(rng):
    count = int(rng.integers(8, 14))
    minutes = rng.integers(5, 60, count).astype(float)
    km = (minutes * rng.uniform(7, 18, count) / 60).round(1)
    table = {
        "station": rng.choice(rng.choice(STATIONS, 3, replace=False), count).tolist(),
        "rider": ["member", "visitor", *rng.choice(["member", "visitor"], count - 2).tolist()],
        "minutes": minutes,
        "km": km,
    }
    return {"table": pd.DataFrame(table)}
