"""A made-up spreadsheet with every kind of column, for the command line and the manual."""

import numpy as np
import pandas as pd


def loans(n_rows=300):
    random = np.random.default_rng(0)
    income, home = (
        random.normal(40, 12, n_rows).round(1),
        random.choice(["own", "rent", "other"], n_rows),
    )
    repaid = income + 12 * (home == "own") + random.normal(0, 5, n_rows) > 40
    return pd.DataFrame(
        {
            "customer": [f"{number:05}" for number in range(n_rows)],
            "opened": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(300, size=n_rows), "D"),
            "income": np.where(random.random(n_rows) < 0.05, np.nan, income),
            "home": home,
            "branch": random.integers(1, 4, n_rows),
            "amount": (income * 100 + random.normal(0, 300, n_rows)).round(),
            "repaid": np.where(repaid, "yes", "no"),
        }
    )
