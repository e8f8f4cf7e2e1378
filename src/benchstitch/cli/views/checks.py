from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchstitch import Snapshot
from benchstitch.cli.terminal import Column, block, numbers, paragraph, table

if TYPE_CHECKING:
    from benchstitch.analysis.validation.report import Validation
    from benchstitch.analysis.verification import Verification


def verification(answer: "Verification", snapshot: Snapshot) -> Iterator[str]:
    outcome = "follows from" if answer.ok else "DOES NOT follow from"
    yield block(
        paragraph(f"Snapshot {snapshot.id} {outcome} its archived inputs.", "bold"),
        paragraph(f"All {answer.files} files match their checksums. The tolerance is {answer.tolerance}."),
    )
    rows = answer.table
    differences = numbers("largest difference", rows["largest_difference"], ".2g")
    yield table([Column("part", rows["part"]), differences, Column("differs in", rows["differs_in"])])


def validation(answer: "Validation", snapshot: Snapshot) -> Iterator[str]:
    for test, meaning in answer.tests.items():
        rows = answer.table[answer.table["test"] == test]
        figures = [
            numbers("plain", rows["plain"], ".3f"),
            numbers("ours", rows["ours"], ".3f"),
            numbers("n", rows["n"], ",d"),
        ]
        yield block(
            paragraph(test.capitalize(), "bold"),
            paragraph(meaning, "dim"),
            table([Column("", rows["measure"]), *figures]),
        )
    rows = answer.residuals
    columns = [
        Column("benchmark", rows["benchmark"]),
        numbers("results", rows["results"], ",d"),
        numbers("bias", rows["bias"], "+.3f"),
        numbers("RMSE plain", rows["rmse_plain"], ".3f"),
        numbers("RMSE ours", rows["rmse_ours"], ".3f"),
    ]
    yield block(paragraph("Held-out residuals by benchmark", "bold"), table(columns))
