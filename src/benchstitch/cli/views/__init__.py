"""How each answer reads in a terminal. A view yields blocks of text."""
