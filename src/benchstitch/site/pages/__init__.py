"""A module for each kind of page. Each yields its files as (path, content)."""
