"""What similar rows say of a row: a forest's opinion, and probe rows to ask it about."""
