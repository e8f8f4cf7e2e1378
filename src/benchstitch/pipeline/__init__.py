"""Tables and settings in, a snapshot out, with no I/O.

Each stage runs alone: `curves.fit_curves`, `variants.score_variants`, `ranks.rank` and `ranks.with_domains`.
`run` chains them.
"""
