"""Chart specs that `--plot` and the site share. Each kind is built once, over named datasets."""
