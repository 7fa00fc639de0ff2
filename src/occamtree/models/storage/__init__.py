"""The parts of a model's file, the checks on them, and the migrations from earlier formats."""
