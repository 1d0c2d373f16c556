"""What a result and a comparison share: each is the files of a folder, held in memory."""

import base64
import html

from ._run import Files, Run
from ._types import Path


class Folder:
    def __init__(self, files: Files) -> None:
        self._files = files

    def save(self, folder: Path) -> None:
        """Writes the folder as the command does: whole, and over nothing but an earlier one of its kind."""
        with Run() as run:
            run.command("store", "--unlisted", run.write(self._files, "result"), run.image(folder), saves=True)


def picture_html(png: bytes, description: str) -> str:
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return f'<img src="{source}" alt="{html.escape(description)}" style="max-width: 100%; max-height: 32em">'


def sentence_html(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"
