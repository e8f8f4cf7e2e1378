"""Tables and settings in, a snapshot out, with no I/O. Every refit goes through here."""
