"""Each module has `run(options)`, which yields the rows of its tables as dicts."""
