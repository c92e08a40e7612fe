"""One module for each case. Its `measure` takes a scale factor, where 1 is full size, and returns figures."""
