"""How many threads a fit uses."""

from occamtree.errors import InputError

CELLS_PER_THREAD = 100_000  # handing less work to a thread costs more than it saves


def thread_count(n_jobs: int | None, n_cells: int) -> int:
    """As in scikit-learn: None is one, -1 is every core that may be used, -2 all but one."""
    if n_jobs == 0:
        raise InputError("n_jobs must not be 0")
    if n_jobs is None or n_cells < CELLS_PER_THREAD:
        return 1
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count  # slow to import, and seldom needed

    return max(1, cpu_count() + 1 + int(n_jobs))
