"""A module per kind of figure: `tabulate` gathers its numbers and `draw` draws only from those."""
