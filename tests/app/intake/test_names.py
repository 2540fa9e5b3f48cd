import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.intake.dates import date_in_name
from app.intake.names import captions_of_parts, find_copies, in_order, pair_captions

TOKYO = ZoneInfo("Asia/Tokyo")
SAVED = datetime.date(2026, 6, 20)


@pytest.mark.parametrize(
    "name",
    [
        "2026-03-04 10-00-12.mkv",
        "Screen Recording 2026-03-04 at 10.00.12.mov",
        "Week 3 2026_3_4.mp4",
        "lecture 2026.03.04.mp4",
        "Class 2026 03 04.mp4",
        "VID_20260304_100012.mp4",
        "VID-20260304-WA0007.mp4",
        "20260304100012.MTS",
        "2026_0304_100012_001.MOV",
        "Optics-20260304_100012-Meeting Recording.mp4",
        "GMT20260303-235012_Recording_1920x1080.mp4",
        "PXL_20260303_235012345.mp4",
        "260304_1000.mp3",
        "光学 第3回 2026年3月4日.mp4",
        "２０２６年０３月０４日.mp4",
        "令和8年3月4日.mp4",
        "R8.3.4 光学.mp4",
        "二〇二六年三月四日.mp4",
        "3月4号 高数.mp4",
        "Optics, 4th March 2026.mp4",
        "Lecture 12 Mar 4, 2026.mp4",
        "Class 04Mar2026.mp4",
        "Lecture 3月4日.mp4",
    ],
)
def test_dates_as_recorders_and_people_write_them(name):
    assert date_in_name(name, SAVED, TOKYO) == datetime.date(2026, 3, 4)


@pytest.mark.parametrize(
    "name",
    [
        *("03-04-2026.mp4", "4.3.2026.mp4", "04032026.mp4", "04-03-2026-10-12.mp4", "03-04-26.mp4", "2026-02-30.mp4"),
        "Room 21 3 2026-03-04.mp4",
        *("Week 3 March 2026.mp4", "CS2026 3-4.mp4", "video1720260304.mp4", "GH010123.MP4", "19700101_000012.mp4"),
    ],
)
def test_no_date_is_guessed(name):
    assert date_in_name(name, SAVED) is None


def test_day_and_month_are_told_apart_only_by_evidence():
    assert date_in_name("25-03-2026", SAVED) == date_in_name("03-25-2026", SAVED) == datetime.date(2026, 3, 25)
    assert date_in_name("Lecture 25-03-2026", SAVED) == datetime.date(2026, 3, 25)
    assert date_in_name("03-04-2026", datetime.date(2026, 4, 3)) == datetime.date(2026, 4, 3)
    assert date_in_name("十二月二十一日", SAVED) == datetime.date(2025, 12, 21)


@given(
    st.text("0123456789-_. 年月日十二gmt²", max_size=30), st.dates(datetime.date(1990, 1, 1), datetime.date(2099, 1, 1))
)
def test_a_leading_date_is_read_whatever_follows(rest, date):
    assert date_in_name(f"{date} x{rest}", SAVED) == date
    assert date_in_name(rest, date) is None or date_in_name(rest, date).year >= 1990
    assert sorted([f"{rest}x10", f"{rest}x2"], key=in_order) == [f"{rest}x2", f"{rest}x10"]


def test_captions_and_copies_go_by_name():
    zoom = "GMT20260304-010012_Recording"
    wanted = {
        "Week 1.mp4": "week 1.VTT",
        "Week 10.mp4": "Week 10.en-US.srt",
        "Week 2.MTS": "Week 2.MTS.srt",
        "ガイダンス.mov": "カ\u3099イタ\u3099ンス_字幕.vtt",
        f"{zoom}_1920x1080.mp4": f"{zoom}.transcript.vtt",
    }
    others = ["Week 1.srt", f"{zoom}.cc.vtt", "Week 3.mp4", "Week 3.en.vtt", "Week 3.ja.srt", "Week 1 review.vtt"]
    assert pair_captions([*wanted, *wanted.values(), *others]) == wanted

    copies = {f"{zoom}.m4a": f"{zoom}_1920x1080.mp4", f"{zoom}_gallery_1920x1080.mp4": f"{zoom}_1920x1080.mp4"}
    copies["audio1234567890.m4a"] = "video1234567890.mp4"
    assert find_copies([*copies, *set(copies.values()), "a.mp4", "a.mov", "b.wav"]) == copies
    choices = (["all.vtt"], ["a.vtt"], ["b.vtt"], ["a.vtt", "b.vtt"])
    assert [captions_of_parts(["a.mp4", "b.mp4"], each) for each in choices] == ["all.vtt", "a.vtt", None, None]
