"""Writes. Each locks one game through `table.open_table`."""
