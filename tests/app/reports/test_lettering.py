"""Every alphabet in a PDF."""

# ruff: noqa: RUF001

import io
from collections import defaultdict

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from pypdf.generic import ContentStream

from app.reports.blocks import Cell, Section, Table, Text
from app.reports.documents import typeset
from app.reports.lettering import han_languages, isolated
from app.translation import in_language

ALPHABETS = (
    "Příliš žluťoučký",
    "Zażółć gęślą",
    "İş yağı",
    "Ελληνικά",
    "Лекция",
    "Tiếng Việt",
    "안녕하세요",
    "線性代數",
)
SHAPED = ("สวัสดี", "محاضرة", "שיעור", "नमस्ते", "বাংলা", "தமிழ்", "తెలుగు", "ខ្មែរ", "🎓 👩‍🏫 👍🏽")
MISSING_GLYPH = b"\0\0"


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """The first page of a document that is no report."""
    template = tmp_path_factory.mktemp("template") / "sections.typ"
    template.write_text("#data.sections.map(draw-section).join()")

    def page(*blocks):
        content = {"title": "T", "kind": "K", "details": [], "footer": "", "sections": [Section("S", list(blocks))]}
        return PdfReader(io.BytesIO(typeset(template, content))).pages[0]

    return page


def glyphs_by_font(page):
    """The two-byte codes of the glyphs that are drawn, in order."""
    drawn, font = defaultdict(list), None
    for operands, operator in ContentStream(page.get_contents(), page.pdf, "bytes").operations:
        if operator == b"Tf":
            font = page["/Resources"]["/Font"][operands[0]].get("/BaseFont", "pictures").partition("+")[2]
        elif operator in (b"TJ", b"Tj") and font:
            run = b"".join(part for part in (operands[0] if operator == b"TJ" else operands) if isinstance(part, bytes))
            drawn[font] += [run[start : start + 2] for start in range(0, len(run), 2)]
    return drawn


def test_every_alphabet_has_its_glyphs(page_of):
    page = page_of(*map(Text, (*ALPHABETS, *SHAPED)))
    assert [words for words in ALPHABETS if words not in page.extract_text()] == []
    assert [font for font, glyphs in glyphs_by_font(page).items() if MISSING_GLYPH in glyphs] == []
    unassigned = page_of(Text("\U000e0999\u0378"))
    assert any(MISSING_GLYPH in glyphs for glyphs in glyphs_by_font(unassigned).values())


def test_one_character_takes_its_chinese_and_its_japanese_form_in_an_english_document(page_of):
    page = page_of(Text("直这"), Text("直す"), Text("直线"))
    [glyphs] = [glyphs for font, glyphs in glyphs_by_font(page).items() if "CJK" in font]
    chinese, japanese, chinese_again = glyphs[::2]
    assert chinese == chinese_again != japanese


def test_whose_forms_a_run_of_characters_takes():
    with in_language("ja"):
        languages = han_languages(["付録", "学生が答えました：「直角三角形」"], spoken_language="zh")
        assert languages == {"付録": "ja", "学生が答えました": "ja", "直角三角形": "zh"}
    assert han_languages(["第3回 線形代数のまとめ", "直角"], None) == dict.fromkeys(
        ["第", "回", "線形代数のまとめ", "直角"], "ja"
    )
    assert han_languages(["直角"], "en") == {"直角": "zh"}


def test_only_lines_that_may_run_from_the_right_are_isolated():
    assert isolated("Příliš\n3") == "Příliš\n3"
    assert isolated("שיעור 3!\nB") == "\u2068שיעור 3!\u2069\n\u2068B\u2069"


def test_a_long_word_wraps_within_its_column(page_of):
    page = page_of(Table([], [[Cell("W" * 90), Cell("beside")]], widths=[1, 4]))
    lines = [line.count("W") for line in page.extract_text().splitlines() if "W" in line]
    assert sum(lines) == 90
    assert max(lines) < 15


def test_a_paragraph_may_change_its_alphabet_a_thousand_times(page_of):
    assert page_of(Text("直a" * 1000)).extract_text().count("直") == 1000


@settings(max_examples=5, deadline=None, derandomize=True, phases=[Phase.explicit, Phase.generate])
@given(st.lists(st.text(min_size=25), min_size=20))
@example(["a" + "\u0301" * 80, "\u1100" * 80, "#panic() $ [", "\u200d" * 80])
def test_any_text_can_be_set(page_of, texts):
    assert "Last" in "".join(page.extract_text() for page in page_of(*map(Text, texts), Text("Last")).pdf.pages)
