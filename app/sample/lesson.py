"""The script of the sample lecture: a model-written lesson on the seasons, with every label given in advance."""

from dataclasses import dataclass

from app.timeline import labels
from app.timeline.label_types import Label
from app.translation import N_

TITLE = N_("Sample lecture (simulated): why we have seasons")


@dataclass(frozen=True)
class Line:
    """A sentence, or a stretch without words."""

    seconds: int  # a whole number of the film's frames
    behaviour: Label
    words: str = ""
    speaker: Label = labels.BY_TEACHER
    exchange: Label | None = None
    situation: Label = labels.LOOKING_AHEAD
    action: Label = labels.EXPLAINING
    episode: Label | None = None
    hands: int = 0
    writes: str = ""  # on the board


@dataclass(frozen=True)
class Part:
    """One topic, with its slide."""

    title: str
    point: str
    phase: Label
    lines: tuple[Line, ...]


def _explain(seconds: int, words: str, action: Label = labels.EXPLAINING) -> Line:
    return Line(seconds, labels.EXPLANATION, words, action=action)


def _write(seconds: int, words: str, writes: str = "") -> Line:
    return Line(seconds, labels.EXPLANATION, words, situation=labels.HEADS_DOWN, action=labels.WRITING, writes=writes)


def _wait(seconds: int, hands: int = 0) -> Line:
    return Line(seconds, labels.SILENCE, speaker=labels.SILENCE, hands=hands)


def _student(seconds: int, words: str, behaviour: Label = labels.ANSWER) -> Line:
    return Line(
        seconds,
        behaviour,
        words,
        labels.BY_STUDENT,
        labels.STUDENT_QUESTION if behaviour is labels.INITIATIVE else None,
    )


OPENING = (
    Line(4, labels.CHATTING, N_("Good morning, everyone. Let’s begin.")),
    _explain(6, N_("Today we ask why summer is hot and winter is cold."), labels.POINTING),
    _explain(8, N_("By the end, you should be able to explain it with a lamp and a globe.")),
    Line(
        10,
        labels.INSTRUCTION,
        N_("Raise your hand if you think that we are closer to the sun in summer."),
        episode=labels.POLL,
    ),
    Line(10, labels.SILENCE, speaker=labels.SILENCE, situation=labels.HANDS_RAISED, episode=labels.POLL, hands=9),
    _explain(6, N_("That is most of you, and it is a very natural idea.")),
    Line(6, labels.ASKING, N_("When it is July here, what season is it in Australia?"), exchange=labels.ANSWERED),
    _wait(2, hands=2),
    _student(4, N_("It is winter there.")),
    Line(6, labels.ANSWER, N_("Winter, yes, on the same planet and on the same day.")),
    Line(6, labels.THINKING, N_("What does that tell us about the idea of distance?"), exchange=labels.ANSWERED),
    _wait(6, hands=1),
    _student(
        10, N_("It cannot be the distance, because then the whole earth would have summer at once."), labels.SPEECH
    ),
    Line(4, labels.PRAISE, N_("Exactly, that is a good argument.")),
    Line(6, labels.ASKING, N_("So in which month do you think we are closest to the sun?"), exchange=labels.ANSWERED),
    _wait(4, hands=1),
    _student(4, N_("Could it be January?")),
    Line(8, labels.ANSWER, N_("Early January, yes, in the middle of the northern winter.")),
)
TILT = (
    Line(
        6,
        labels.THINKING,
        N_("If it is not the distance, then what is it?"),
        exchange=labels.RHETORICAL,
        action=labels.MOVING,
    ),
    _explain(8, N_("The earth spins around an axis, and that axis is not upright."), labels.POINTING),
    _write(10, N_("It leans by about 23.4 degrees, and it points the same way all year."), N_("Tilt: 23.4°")),
    _write(10, N_("In June the north leans towards the sun, and in December it leans away.")),
    _write(
        12,
        N_("Leaning towards the sun does two things. First, the sun stands higher in the sky."),
        N_("1. A higher sun"),
    ),
    _explain(10, N_("Shine a torch straight down on a desk, and you get a small, bright spot.")),
    _explain(10, N_("Tilt the torch, and the same light spreads over a larger area, so each part gets less.")),
    _write(
        12, N_("Second, the sun stays up for longer, so the ground has more hours to warm up."), N_("2. Longer days")
    ),
    Line(
        10,
        labels.EMPHASIS,
        N_("This is the key point: the angle of the sunlight makes the seasons, and the distance does not."),
    ),
    Line(6, labels.ASKING, N_("How long does daylight last at the pole in midsummer?"), exchange=labels.UNANSWERED),
    _wait(2),
    _explain(10, N_("Nobody? The sun does not set there at all, for about six months.")),
    Line(4, labels.ASKING, N_("Are there any questions so far?"), exchange=labels.CHECK),
    _wait(4, hands=1),
    _student(6, N_("Why do the hottest weeks come after the longest day?"), labels.INITIATIVE),
    Line(10, labels.INITIATIVE, N_("Land and sea take weeks to warm up, so the heat lags behind the sunlight.")),
)
IN_PAIRS = (
    Line(
        8,
        labels.INSTRUCTION,
        N_("Now imagine an earth with no tilt, and talk it over with your neighbour."),
        action=labels.POINTING,
        episode=labels.EXERCISE,
    ),
    Line(
        40,
        labels.CONFUSION,
        speaker=labels.BY_GROUP,
        situation=labels.GROUP_WORK,
        action=labels.MOVING,
        episode=labels.EXERCISE,
    ),
    Line(
        8,
        labels.COACHING,
        N_("Try drawing where the sun stands at noon in June and in December."),
        situation=labels.GROUP_WORK,
        episode=labels.EXERCISE,
    ),
    Line(
        40,
        labels.CONFUSION,
        speaker=labels.BY_GROUP,
        situation=labels.GROUP_WORK,
        action=labels.MOVING,
        episode=labels.EXERCISE,
    ),
    Line(
        6,
        labels.THINKING,
        N_("What would the weather be like through a year on that planet?"),
        exchange=labels.ANSWERED,
    ),
    _wait(4, hands=4),
    _student(
        10,
        N_("We think every day would have twelve hours of light, so there would be hardly any seasons."),
        labels.PRESENTATION,
    ),
    Line(6, labels.THINKING, N_("And would every place be equally warm?"), exchange=labels.ANSWERED),
    _wait(4, hands=2),
    _student(8, N_("No, the poles would still be cold, because the sun is always low there.")),
    Line(6, labels.PRAISE, N_("Well reasoned. You have both used the angle of the light.")),
)
CLOSING = (
    _explain(6, N_("Let’s put together what we have found."), labels.POINTING),
    _write(10, N_("The tilt gives us a higher sun and longer days, and together they make summer."), N_("→ Summer")),
    _explain(10, N_("When the north leans towards the sun, the south leans away, so their seasons are opposite.")),
    Line(
        8,
        labels.INSTRUCTION,
        N_("Write down, in one sentence, how you would explain this to a child."),
        episode=labels.EXERCISE,
    ),
    Line(36, labels.SILENCE, speaker=labels.SILENCE, situation=labels.HEADS_DOWN, episode=labels.EXERCISE),
    Line(
        8,
        labels.INSTRUCTION,
        N_("Bring that sentence next week, when we turn to the phases of the Moon."),
        episode=labels.ARRANGEMENTS,
    ),
)
PARTS = (
    Part(N_("Why do we have seasons?"), N_("Are we closer to the sun in summer?"), labels.INTERACTIVE, OPENING),
    Part(N_("The tilt of the earth"), N_("The axis points the same way all year."), labels.TEACHING, TILT),
    Part(N_("An earth with no tilt"), N_("In pairs: what would a year be like?"), labels.DISCUSSION, IN_PAIRS),
    Part(N_("What makes a summer"), N_("A higher sun, and longer days."), labels.SUMMARY, CLOSING),
)
