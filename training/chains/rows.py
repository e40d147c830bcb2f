"""The model-written cases. One that answers a public text names it by a hash, and omits it."""

from pathlib import Path

from training.rows import Row, digest, part, read


def folder_rows(name: str) -> list[Row]:
    files = sorted(Path(__file__).with_name(name).glob("*.jsonl"))
    return [row for path in files for row in read(path)]


def worked_rows() -> list[Row]:
    return folder_rows("cases")


def dilemma_rows() -> list[Row]:
    """Short cases with options and rules, and no answer."""
    return read(Path(__file__).with_name("dilemmas.jsonl"))


def with_quandaries(rows: list[Row], data: Path) -> list[Row]:
    public = {
        digest(row["text"]): row["text"]
        for name in ("letters", "dilemmas")
        for row in part(data / f"eval/quandaries/{name}.jsonl", "train")
    }
    return [row | {"quandary": row.get("quandary") or public[row["row"]]} for row in rows]
