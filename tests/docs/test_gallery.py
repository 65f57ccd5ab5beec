import re
from pathlib import Path

import hoyle

PAGE = Path(__file__).parents[2] / "docs" / "games" / "gallery.md"


def test_each_bundled_game_has_a_picture_in_the_gallery():
    found = re.findall(r"!\[.*?\]\((.+?)\)", PAGE.read_text(encoding="utf-8"))
    pictured = {Path(path).stem for path in found if (PAGE.parent / path).exists()}
    assert pictured == set(hoyle.bundled()), "run scripts/gallery.py"
