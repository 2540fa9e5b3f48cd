"""The pictures that stand in for the room. They say it in every language, since a stream cannot know its reader's."""

from functools import cache

import cv2
import noto_cjk_sans_jp_regular
import numpy as np

from app.translation import LANGUAGES, N_, _, in_language
from worker.live.outputs.programme import SIZE

PAUSED = N_("The broadcast is paused.")
NO_SIGNAL = N_("The picture will be back shortly.")
BACKGROUND, INK = (16, 19, 25), (233, 236, 242)  # RGB, as the pages have them in the dark
TEXT_PIXELS, LINE_PIXELS = 44, 84


@cache
def notice_picture(text: str) -> np.ndarray:
    width, height = SIZE
    picture = np.full((height, width, 3), BACKGROUND, np.uint8)
    font = cv2.FontFace(str(noto_cjk_sans_jp_regular.FONT_PATH))
    for row, language in enumerate(LANGUAGES):
        with in_language(language):
            line = _(text)
        line_width = cv2.getTextSize(SIZE, line, (0, 0), font, TEXT_PIXELS)[2]
        baseline = (height + TEXT_PIXELS) // 2 + (row - len(LANGUAGES) // 2) * LINE_PIXELS
        cv2.putText(picture, line, ((width - line_width) // 2, baseline), INK, font, TEXT_PIXELS)
    return picture
