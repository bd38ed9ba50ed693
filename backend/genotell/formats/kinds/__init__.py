"""A reader for each kind of dataset. `formats.datasets` chooses among them."""
