"""The typed API, which the command line and the site call."""
