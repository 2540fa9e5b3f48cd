"""Which of the files in one folder belong together, by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from app.store.tables import TEXT_LIMIT
from app.wording import folded, one_line

CAPTION_SUFFIXES = (".vtt", ".srt")  # the first is preferred, since it can name speakers
SOUND_SUFFIXES = (
    *(".m4a", ".mp3", ".wav", ".w64", ".aac", ".flac", ".ogg"),
    *(".oga", ".opus", ".wma", ".aif", ".aiff", ".caf", ".amr"),
)
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts", ".m2t", ".mpg"),
    *(".mpeg", ".mod", ".tod", ".vob", ".wmv", ".asf", ".flv", ".f4v", ".ogv", ".mxf", ".dv"),
)
# What may follow a recording's name in that of its captions: its own suffix, a language, or what they are.
CAPTIONS_TAG = re.compile(
    r"(?:\.(?:[a-z]{2,3}(?:-[a-z]{2,4})?|mp[34]|m[24][at]s?|webm)|[-_ ](?:en|eng|ja|jp|zh|cn)(?:-[a-z]{2,4})?"
    r"|[-._ ]+(?:transcript|captions?|subtitles?)|[-._ ]*(?:字幕|文字起こし))$"
)
# Zoom saves one meeting several times: in each layout, and as sound alone.
ZOOM_CLOUD = re.compile(r"(gmt\d{8}-\d{6}_.*?)((?:_(?:as|avo|gvo|gallery))?_\d+x\d+)?")
ZOOM_LOCAL = re.compile(r"(?:video|audio)(\d{6,})")


def is_captions(name: str) -> bool:
    return name.lower().endswith(CAPTION_SUFFIXES)


def is_sound(name: str) -> bool:
    return name.lower().endswith(SOUND_SUFFIXES)


def is_recording(name: str) -> bool:
    return name.lower().endswith(VIDEO_SUFFIXES + SOUND_SUFFIXES)


def title_of(name: str) -> str:
    return one_line(PurePosixPath(name).stem.replace("_", " "))[:TEXT_LIMIT]


def in_order(name: str) -> list[str | int]:
    """A key that sorts Week 2 before Week 10."""
    return [int(piece) if number % 2 else piece for number, piece in enumerate(re.split(r"(\d+)", folded(name)))]


def pair_captions(names: Sequence[str]) -> dict[str, str]:
    """The captions of each recording that has some."""
    keys = {name: _key(_stem(name)) for name in names if not is_captions(name)}
    known_keys = set(keys.values())
    offered = defaultdict(list)
    for name in filter(is_captions, names):
        stem = _stem(name)
        while _key(stem) not in known_keys and CAPTIONS_TAG.search(stem):
            stem = CAPTIONS_TAG.sub("", stem)
        offered[_key(stem)].append(name)
    return {name: best for name, key in keys.items() if (best := _best_captions(key, offered[key]))}


def _best_captions(key: str, names: list[str]) -> str | None:
    """Those without a tag, else a transcript. Of two languages, one is a translation, and no name says which."""
    untagged = [name for name in names if _key(_stem(name)) == key]
    transcripts = [name for name in names if _stem(name).endswith("transcript")]
    best = untagged or transcripts or names
    if len(set(map(_stem, best))) != 1:
        return None
    return min(best, key=lambda name: CAPTION_SUFFIXES.index(name[-4:].lower()))


def find_copies(names: Sequence[str]) -> dict[str, str]:
    """Each file that is only the sound of a video beside it, or another of Zoom's layouts, with that video."""
    together = defaultdict(list)
    for name in filter(is_recording, names):
        together[_key(_stem(name))].append(name)
    copies = {}
    for key, group in together.items():
        main = min(group, key=lambda name: (is_sound(name), len(name), name))  # Zoom's main layout has no tag
        for name in group:
            if name != main and not is_sound(main) and (is_sound(name) or ZOOM_CLOUD.fullmatch(key)):
                copies[name] = main
    return copies


def captions_of_parts(parts: Sequence[str], captions: Sequence[str]) -> str | None:
    """One file for the whole recording. Those of a later part, or of each, are timed from the wrong start."""
    if len(captions) != 1:
        return None
    paired = pair_captions([*parts, *captions])
    return captions[0] if not paired or parts[0] in paired else None


def _stem(name: str) -> str:
    return folded(PurePosixPath(name).stem)


def _key(stem: str) -> str:
    if zoom := ZOOM_CLOUD.fullmatch(stem):
        return zoom[1]
    if zoom := ZOOM_LOCAL.fullmatch(stem):
        return f"video{zoom[1]}"
    return "zoom_0" if stem == "audio_only" else stem
