"""A program that reads a report as JSON from standard input and writes its PDF to standard output.

Typst caches the fonts, pictures and layout of its last compilations for as long as its process lives, which adds 30 MB
or more with each report. A process for each report gives all of it back, and starts fast, as it imports only Typst.
"""

import sys
from pathlib import Path

import noto_cjk_sans_jp_bold
import noto_cjk_sans_jp_regular
import typst

FONTS = [str(package.FONT_PATH.parent) for package in (noto_cjk_sans_jp_regular, noto_cjk_sans_jp_bold)]


def typeset(report: str, template: Path, pictures: Path) -> bytes:
    """The template can read no file outside `pictures`."""
    options = {"sys_inputs": {"report": report}, "font_paths": FONTS, "ignore_system_fonts": True}
    return typst.compile(template.read_bytes(), root=pictures, **options)  # type: ignore[call-overload]


if __name__ == "__main__":
    sys.stdout.buffer.write(typeset(sys.stdin.read(), Path(sys.argv[1]), Path(sys.argv[2])))
