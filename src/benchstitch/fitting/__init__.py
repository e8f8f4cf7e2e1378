"""Arrays in, capabilities, curves and paired draws out. Nothing here knows files, names or tags."""
