"""Plain rules over tables: which results count, what a variant is called, who is ranked."""
