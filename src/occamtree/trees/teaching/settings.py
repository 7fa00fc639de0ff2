"""Every setting of the Occam tree and its teacher, each with its reason.

They are not parameters of the estimators. `make bench SECTION=ablation` switches each step off
through them, to show what it is worth.
"""

from typing import NamedTuple


class Settings(NamedTuple):
    # The rows that are searched, if the table is long: the larger of these two.
    search_rows: int = 40_000
    search_share: float = 0.2  # so that time grows with the table, as a booster's does

    # Held-out rows stop the booster, choose the teacher and choose the size.
    folds: int = 5  # each trains on 80% of the rows, so its figures hold for the whole table
    enough_held_out: int = 8_000  # further folds would add time, and hardly any precision
    evidence: float = 1.75  # standard errors by which the teacher must win; 3% of noise tables do
    clipped_share: float = 0.005  # of a numeric target at each end: wild values, but not a tail
    clipped_share_up_to: int = 1_000  # rows; past them, the share falls with their root

    # The booster, at the usual values for a quick one.
    rounds: int = 150  # at most; this bounds the time on a large table
    learning_rate: float = 0.2  # in the folds; the last booster takes twice the steps at half this
    patience: int = 10  # rounds without a gain
    booster_depth: int = 2  # at 1,000 rows; ten times the rows can pay for one test more
    booster_values: int = 64  # of a column; it need only say roughly where a cut belongs
    booster_classes: int = 32  # with more, so few trees cannot learn them, and the forest teaches
    ridge: float = 5.0  # rows' worth of hessian, so that a leaf of one class takes a finite step

    # The forest finds what the booster blurs: a sharp cut, or many small classes.
    forest_trees: int = 32  # fewer are too noisy to teach

    # The tree.
    lesson_rows: int = 8_000  # probes make up the rest; twice as many gained nothing
    probe_weight: float = 3  # at most, as a multiple of the real rows', which must still be heard
    trusts_clean_labels: bool = True  # they are sharper than any teacher
    teacher_rows: float = 150  # the teacher's say in a leaf, in rows, if labels are pure noise
    other_starts_up_to: int = 8  # leaves; so few may be better in a fold's tree, as greed can err
    passes_at_budget: int = 3  # of refining, for every start, at a size that the user names
    refined_up_to: int = 32  # leaves; a larger tree has enough others to make up for a poor test
    leaf_rows: int = 10  # the default for the fewest in a leaf, unless the table is small:
    rows_per_leaf_row: int = 150  # then one for this many rows of a class

    # Its size.
    price: float = 0.8  # over the root of the rows: the share of the gain that a doubling must add
    price_for_numbers: float = 1.1  # higher, since their further leaves are mostly finer steps
    page: int = 32  # leaves that can be read at once
    price_past_page: float = 0.04  # the share of the whole loss that a doubling must then save
    most_leaves: int = 4_096  # unless more are asked for
