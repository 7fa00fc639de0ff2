"""The scikit-learn estimators, and functions on any fitted model."""
