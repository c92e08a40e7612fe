"""The faults. Each breaks something, and undoes what an operator would. The rest must recover automatically."""
