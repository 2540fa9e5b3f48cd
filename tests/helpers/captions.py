"""Caption files, and what is read from them."""

from app.captions import read_captions


def srt(*lines):
    return "\n".join(
        f"{i}\n00:00:{2 * i:02},000 --> 00:00:{2 * i + 2:02},000\n{line}\n" for i, line in enumerate(lines)
    ).encode()


def vtt(*cues):
    """From (start, end, text), in seconds."""

    def stamp(seconds):
        return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{seconds % 60:06.3f}"

    return ("WEBVTT\n\n" + "".join(f"{stamp(a)} --> {stamp(b)}\n{text}\n\n" for a, b, text in cues)).encode()


def heard(content):
    return [(cue.speaker, cue.text) for cue in read_captions(content, "a")]


def texts(*lines):
    return [cue.text for cue in read_captions(srt(*lines), "a")]
