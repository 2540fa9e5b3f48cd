"""The forms that come with Lectern. COPUS's codes are its authors'; the words that explain them are Lectern's."""

from app.findings import copus
from app.forms.definition import FormSection, ObservationForm, Tag
from app.translation import N_

GENERAL = ObservationForm(
    N_("General observation"),
    N_("A short form for any lecture. Describe what you saw and heard, and point to the moments."),
    [
        FormSection(
            N_("What happened"),
            [
                N_("What did you see and hear that bears on the instructor’s request?"),
                N_("When did students have something to do, and what did they do?"),
            ],
            [
                Tag("w", N_("Worth keeping"), N_("Something to do again, or that you would borrow.")),
                Tag("d", N_("To discuss"), N_("A moment that you want to ask the instructor about.")),
                Tag("e", N_("Example or explanation"), N_("An idea is explained, or shown in an example.")),
                Tag("q", N_("Question or answer"), N_("The instructor or a student asks or answers.")),
                Tag("t", N_("Change of activity"), N_("The class moves on to another topic or task.")),
            ],
        ),
        FormSection(
            N_("For next time"),
            [N_("What should the instructor keep doing?"), N_("What one thing could be tried next time?")],
        ),
    ],
    is_shipped=True,
)

_STUDENTS = [
    Tag("l", N_("Listening or taking notes"), N_("The instructor has the floor, and students follow or write."), "L"),
    Tag("a", N_("Answering the instructor"), N_("A student replies to a question, before the whole class."), "AnQ"),
    Tag("s", N_("Asking a question"), N_("A student puts a question, before the whole class."), "SQ"),
    Tag("c", N_("Whole-class discussion"), N_("Students offer views or reasons to the whole room."), "WC"),
    Tag("p", N_("Presenting to the class"), N_("One or more students present their work."), "SP"),
    Tag("i", N_("Working alone"), N_("Students have been asked to think or solve something by themselves."), "Ind"),
    Tag("k", N_("Clicker groups"), N_("Two or more students talk over a clicker question."), "CG"),
    Tag("h", N_("Worksheet groups"), N_("Groups work through a worksheet."), "WG"),
    Tag("g", N_("Other group work"), N_("Groups work on any other task that was set."), "OG"),
    Tag("e", N_("Making a prediction"), N_("Students say what a demonstration or experiment will show."), "Prd"),
    Tag("t", N_("Test or quiz"), N_("Students take a test or a quiz."), "TQ"),
    Tag("w", N_("Kept waiting"), N_("Students have nothing to do, as when equipment is being mended."), "W"),
    Tag("o", N_("Something else"), N_("No other code fits. Say what it was in a note."), "O"),
]
_INSTRUCTOR = [
    Tag("1", N_("Presenting content"), N_("The instructor lectures, derives a result or shows a solution."), "Lec"),
    Tag("2", N_("Writing live"), N_("The instructor writes on a board or a projector as the class goes on."), "RtW"),
    Tag("3", N_("Demonstration or video"), N_("The instructor shows an experiment, a simulation or a video."), "D/V"),
    Tag("4", N_("Following up"), N_("The instructor goes over a poll or a task with the whole class."), "FUp"),
    Tag("5", N_("Posing a question"), N_("A question that expects an answer, and is not for clickers."), "PQ"),
    Tag("6", N_("Clicker question"), N_("Tick it for as long as the question is in use."), "CQ"),
    Tag("7", N_("Answering a student"), N_("The instructor hears and answers a question, before the class."), "AnQ"),
    Tag("8", N_("Moving and guiding"), N_("The instructor goes round the room while students work."), "MG"),
    Tag("9", N_("One to one"), N_("The instructor talks at length with one student or a few."), "1o1"),
    Tag("0", N_("Course business"), N_("Homework is set, work is handed back, or a notice is given."), "Adm"),
    Tag("z", N_("Standing by"), N_("The instructor could join in or look on, and does neither."), "W"),
    Tag("x", N_("Something else"), N_("No other code fits. Say what it was in a note."), "O"),
]
COPUS = ObservationForm(
    "COPUS",
    N_(
        "For each two minutes, tick all that the students and the instructor do. The Classroom Observation Protocol "
        "for Undergraduate STEM is by Smith, Jones, Gilbert and Wieman (2013). Its codes are in Lectern’s words here."
    ),
    [FormSection(N_("Students"), tags=_STUDENTS), FormSection(N_("Instructor"), tags=_INSTRUCTOR)],
    has_intervals=True,
    is_shipped=True,
)

COPUS_ID = "copus"
SHIPPED = {"general": GENERAL, COPUS_ID: COPUS}


def copus_keys(code: copus.Code) -> list[str]:
    """The keys of the tags that one of Lectern's codes stands for. It joins some, as in CG/WG/OG."""
    tags = _STUDENTS if code.who == copus.STUDENTS else _INSTRUCTOR
    return [tag.key for tag in tags if tag.code in (code.key, *code.key.split("/"))]
