"""The packs that come with Heatledger."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def text_of(name: str) -> str | None:
    return (
        (_FOLDER / f"{name.lower()}.toml").read_text("utf-8") if name.lower() in names() else None
    )
