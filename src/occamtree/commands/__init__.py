"""One module for each command, imported only when it is used, and what they share."""
