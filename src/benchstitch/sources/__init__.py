"""Turns files and URLs into tidy tables, with every raw row used or given a reason."""
