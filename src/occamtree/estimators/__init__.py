"""The scikit-learn face of the trees."""
