"""Each label and track, defined once. Colours follow Okabe and Ito's palette, and each has a symbol as well."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Label:
    key: str
    name: str
    meaning: str
    colour: str
    symbol: str

    @property
    def ink(self) -> str:
        """A text colour that can be read on the label's own."""
        red, green, blue = (int(self.colour[start : start + 2], 16) for start in (1, 3, 5))
        return "#14171a" if 0.3 * red + 0.59 * green + 0.11 * blue > 105 else "#ffffff"


@dataclass(frozen=True)
class Track:
    key: str
    name: str
    labels: tuple[Label, ...]

    def __getitem__(self, key: str) -> Label:
        return next(label for label in self.labels if label.key == key)


LOOKING_AHEAD = Label("looking_ahead", "Looking ahead", "Most students face the front, heads up.", "#0072b2", "●")
HEADS_DOWN = Label("heads_down", "Heads down", "Most students look down at their desks.", "#e69f00", "▼")
LOOKING_AWAY = Label("looking_away", "Looking away", "Most students have turned from the front.", "#cc79a7", "◆")
HANDS_RAISED = Label("hands_raised", "Hands raised", "Most students have a hand up.", "#b23c00", "▲")
GROUP_WORK = Label("group_work", "Group work", "Students have turned towards one another.", "#009e73", "■")
MIXED = Label("mixed", "Mixed", "No one posture holds for half of the visible students.", "#9aa7b4", "◐")
NOT_VISIBLE = Label("not_visible", "Not visible", "Too few students can be seen to say.", "#dfe3e7", "○")

POSTURES = (LOOKING_AHEAD, HEADS_DOWN, LOOKING_AWAY, HANDS_RAISED)
SITUATION = Track("situation", "Class", (*POSTURES, GROUP_WORK, MIXED, NOT_VISIBLE))

WRITING = Label("writing", "Writing", "The teacher writes on a board, or wipes it.", "#5e3c99", "✚")
EXPLAINING = Label(
    "explaining", "Explaining", "The teacher stays in one place, not writing or pointing.", "#56b4e9", "◎"
)
POINTING = Label("pointing", "Pointing", "The teacher holds out an arm towards a board or screen.", "#f0e442", "→")
MOVING = Label("moving", "Moving", "The teacher walks across the room.", "#1b7a6b", "⇄")
OUT_OF_VIEW = Label("out_of_view", "Out of view", "The teacher is not in the picture.", NOT_VISIBLE.colour, "○")
TEACHER = Track("teacher", "Teacher", (WRITING, EXPLAINING, POINTING, MOVING, OUT_OF_VIEW))

SLIDE = Label("slide", "Slide", "One slide, with whatever is added to it.", "#c3cbf0", "□")
VIDEO = Label("video", "Video", "The screen shows moving pictures.", "#3b4252", "▷")
SLIDES = Track("slide", "Slides", (SLIDE, VIDEO))

ON_TEACHER = Label("on_teacher", "Teacher", "The shot is on the teacher.", "#d7e6dd", "◯")
ON_BOARD = Label("on_board", "Board", "The shot is on the teacher and the writing.", "#a9c9b8", "◇")
ON_SCREEN = Label("on_screen", "Screen", "The shot holds the whole screen.", "#d9cfb8", "□")
WIDE = Label("wide", "Whole room", "The shot is the whole picture.", "#eceef1", "⇔")
CAMERA = Track("camera", "Auto camera", (ON_TEACHER, ON_BOARD, ON_SCREEN, WIDE))
CAMERA_MOVE_MS = 1200  # from one shot to the next, in the player and in the rendered video

TRACKS = {track.key: track for track in (SITUATION, TEACHER, SLIDES, CAMERA)}
VIEWS = {"students": "Students", "teacher": "Teacher", "both": "Teacher and students", "screen": "Screen capture"}
