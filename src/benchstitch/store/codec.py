"""A snapshot as files, and back. docs/snapshot-format.md describes the format."""

import gzip
import hashlib
import io
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from benchstitch.errors import StoreError
from benchstitch.snapshot import ARRAYS, GENERAL, TABLES, Origin, SnapshotData, Summary
from benchstitch.tables import as_list

FORMAT = 1
MANIFEST, CHECKSUMS, SCORES = "manifest.json", "SHA256SUMS", "scores.json.gz"
SCORE_COLUMNS = ["eci", "eci_low", "eci_high", "benchmarks", "rank"]


class _Format(msgspec.Struct):
    format: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    summary: Summary
    origin: Origin
    counts: dict[str, int]


class _Column(msgspec.Struct):
    dtype: str
    values: list[Any]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _packed(value: object) -> bytes:
    return gzip.compress(msgspec.json.encode(value), compresslevel=5, mtime=0)


def encode_table(table: pd.DataFrame) -> dict[str, _Column]:
    return {str(name): _Column(str(column.dtype), as_list(column)) for name, column in table.items()}


def _scores(data: SnapshotData) -> dict[str, dict[str, list[Any]]]:
    """The few numbers that a history needs, so that it need not open the tables."""
    ranks = data.board_ranks(GENERAL, "plain", "own")
    tables = {
        "variant": data.variants.merge(ranks.loc[ranks["every_variant"], ["variant", "rank"]], how="left"),
        "model": data.models,
    }
    return {
        unit: dict(zip(table[unit], table[SCORE_COLUMNS].astype(float).round(4).to_numpy().tolist(), strict=True))
        for unit, table in tables.items()
    }


def encode(data: SnapshotData, origin: Origin) -> dict[str, bytes]:
    counts = {
        "models": len(data.models),
        "variants": len(data.variants),
        "ranked": int(data.variants["ranked"].sum()),
        "benchmarks": len(data.benchmarks),
        "results": len(data.model_results),
    }
    files = {MANIFEST: msgspec.json.format(msgspec.json.encode(Manifest(FORMAT, data.summary, origin, counts)))}
    files |= {f"{name}.json.gz": _packed(encode_table(getattr(data, name))) for name in TABLES}
    files[SCORES] = _packed(_scores(data))
    for name in ARRAYS:
        buffer = io.BytesIO()
        np.save(buffer, getattr(data, name), allow_pickle=False)
        files[f"{name}.npy"] = buffer.getvalue()
    files[CHECKSUMS] = "".join(f"{sha256(content)}  {name}\n" for name, content in files.items()).encode()
    return files


class SnapshotFolder:
    """Reads one stored snapshot. No file is believed until its checksum agrees."""

    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name

    def _damaged(self, name: str, fault: str) -> StoreError:
        return StoreError(
            f"{self.path / name} {fault}. Restore it from a backup, or delete {self.path} and build again."
        )

    def _bytes(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError as error:
            raise self._damaged(name, f"cannot be read ({error.strerror})") from None

    @cached_property
    def checksums(self) -> dict[str, str]:
        lines = self._bytes(CHECKSUMS).decode(errors="replace").splitlines()
        return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}

    def read(self, name: str) -> bytes:
        content = self._bytes(name)
        if sha256(content) != self.checksums.get(name):
            raise self._damaged(name, f"was altered: it does not match {CHECKSUMS}")
        return content

    def check_files(self) -> int:
        """How many files there are, once each has been found whole."""
        expected = {MANIFEST, SCORES, *(f"{name}.json.gz" for name in TABLES), *(f"{name}.npy" for name in ARRAYS)}
        if set(self.checksums) != expected:
            raise self._damaged(CHECKSUMS, "was altered: it does not list a snapshot's files")
        return len([self.read(name) for name in sorted(expected)])

    @cached_property
    def manifest(self) -> Manifest:
        content = self.read(MANIFEST)
        try:
            if (stored := msgspec.json.decode(content, type=_Format).format) != FORMAT:
                raise StoreError(f"{self.path} has snapshot format {stored}. Upgrade benchstitch to open it.")
            return msgspec.json.decode(content, type=Manifest)
        except msgspec.DecodeError as error:
            raise self._damaged(MANIFEST, f"is not a manifest ({error})") from None

    def table(self, name: str) -> pd.DataFrame:
        columns = msgspec.json.decode(gzip.decompress(self.read(f"{name}.json.gz")), type=dict[str, _Column])
        return pd.DataFrame({name: pd.Series(column.values, dtype=column.dtype) for name, column in columns.items()})

    def scores(self) -> dict[str, dict[str, msgspec.Raw]]:
        """For "variant" and "model", each one's SCORE_COLUMNS, still as JSON."""
        return msgspec.json.decode(gzip.decompress(self.read(SCORES)), type=dict[str, dict[str, msgspec.Raw]])

    def load(self) -> SnapshotData:
        manifest = self.manifest
        parts: dict[str, Any] = {name: self.table(name) for name in TABLES if name != "results"}
        parts |= {name: np.load(io.BytesIO(self.read(f"{name}.npy")), allow_pickle=False) for name in ARRAYS}
        return SnapshotData(
            manifest.summary, load_results=partial(self.table, "results"), id=self.id, origin=manifest.origin, **parts
        )
