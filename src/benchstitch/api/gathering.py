"""Getting a build's source and the hub's tags, from the network or from what is already here."""

import re
from pathlib import Path

from benchstitch.errors import DataError, DownloadError
from benchstitch.progress import Progress
from benchstitch.sources.files import load
from benchstitch.sources.tags import SHIPPED_TAGS_DATE, shipped_tags
from benchstitch.store.store import Store
from benchstitch.tables import InputFile

SHIPPED = f"the copy that ships with benchstitch, recorded in {SHIPPED_TAGS_DATE}"


def is_url(source: str | Path) -> bool:
    return isinstance(source, str) and bool(re.match("https?://", source, re.IGNORECASE))


def fetch_source(source: str | Path, store: Store, key: str, progress: Progress) -> tuple[InputFile, str | None]:
    """The source and its ETag. `key` tells whether the store's last download was of the same thing."""
    if not is_url(source):
        return load(source), None
    from benchstitch.sources.download import download  # loads the HTTP client

    last = store.last_download(key)
    found = download(str(source), etag=last[0] if last else None, progress=progress)
    if found is not None:
        return found.file, found.etag
    if last is None:
        raise DownloadError("The server says that nothing has changed, but nothing was downloaded before.")
    progress.note("The server says that the source has not changed.")
    return last[1], last[0]


def last_good_tags(store: Store) -> tuple[InputFile, str]:
    for folder in reversed(store.folders()):
        hub = folder.manifest.origin.inputs.get("hub")
        if hub and (tags := store.archived(hub)) != shipped_tags():
            return tags, f"the last good tags, archived with snapshot {folder.id}"
    return shipped_tags(), SHIPPED


def fetch_tags(hub_url: str, store: Store, progress: Progress) -> tuple[InputFile, str]:
    """The hub's tags and a phrase that says where they came from. The coverage rule never goes without."""
    from benchstitch.sources.download import public_url  # loads the HTTP client
    from benchstitch.sources.hub_crawl import fetch_hub_script

    try:
        return fetch_hub_script(hub_url, progress=progress), f"the hub at {public_url(hub_url)}"
    except (DownloadError, DataError) as error:
        tags, origin = last_good_tags(store)
        progress.note(f"Warning: the hub failed, so the tags are {origin}. {error}")
        return tags, f"{origin}, as the hub failed"
