"""One module for each built-in pressure, and what they share."""
