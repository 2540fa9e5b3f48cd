"""Each label and track, defined once. Colours follow Okabe and Ito's palette, and each has a symbol as well."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

DARK_INK, LIGHT_INK = "#14171a", "#ffffff"
DARK_INK_ABOVE_LUMA = 105  # of 255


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
        luma = 0.3 * red + 0.59 * green + 0.11 * blue
        return DARK_INK if luma > DARK_INK_ABOVE_LUMA else LIGHT_INK


@dataclass(frozen=True, eq=False)
class Track:
    key: str
    name: str
    labels: tuple[Label, ...]

    def __getitem__(self, key: str) -> Label:
        return self._by_key[key]

    @cached_property
    def _by_key(self) -> dict[str, Label]:
        return {label.key: label for label in self.labels}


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

BY_TEACHER = Label("teacher", "Teacher", "The teacher speaks.", "#56b4e9", "●")
BY_STUDENT = Label("student", "A student", "One voice other than the teacher’s speaks.", "#d55e00", "▲")
BY_GROUP = Label("group", "Many at once", "Many people talk at the same time.", "#009e73", "≈")
SILENCE = Label("silence", "Silence", "Nobody speaks.", NOT_VISIBLE.colour, "○")
SPEAKER = Track("speaker", "Voice", (BY_TEACHER, BY_STUDENT, BY_GROUP, SILENCE))
UNKNOWN_VOICE = Label("unknown", "Unknown", "Neither sound nor names say who speaks.", MIXED.colour, "?")
BY_VIDEO = Label("video", "Video", "A voice in a video.", VIDEO.colour, VIDEO.symbol)
TRANSCRIPT = Track("transcript", "Transcript", (BY_TEACHER, BY_STUDENT, BY_VIDEO, UNKNOWN_VOICE))

# Li and Chai's table 1, in its order. It names the codes; the definitions are Lectern's. A family shares a hue.
ASKING = Label(
    "asking_questions",
    "Asking questions",
    "The teacher asks for a fact or a next step, or checks with the class.",
    "#e69f00",
    "?",
)
PRAISE = Label("praise", "Praise", "The teacher praises or encourages students.", "#f0e442", "★")
EXPLANATION = Label(
    "explanation", "Explanation", "The teacher presents, works through or sums up content.", "#56b4e9", "◎"
)
COACHING = Label(
    "coaching", "Coaching", "The teacher helps one student or group while the class works.", "#1b7a6b", "✚"
)
INSTRUCTION = Label(
    "instruction",
    "Instruction",
    "The teacher tells the class what to do, or gives course arrangements.",
    "#5e3c99",
    "→",
)
DEMONSTRATION = Label(
    "demonstration",
    "Demonstration",
    "The teacher shows something live, with objects, the body or software.",
    "#9d8fd6",
    "◆",
)
PLAYING_VIDEO = Label("playing_video", "Playing video", "A video or a recording plays.", VIDEO.colour, VIDEO.symbol)
EMPHASIS = Label(
    "emphasis", "Emphasis", "The teacher marks something as important, or warns of a pitfall.", "#005a8f", "!"
)
CHATTING = Label("chatting", "Chatting", "Greetings, small talk and other talk off the subject.", "#b8a98f", "~")
ANSWER = Label(
    "responding_passive",
    "Student answers",
    "A student answers the teacher’s question, and the teacher replies.",
    "#e8a8cb",
    "A",
)
INITIATIVE = Label(
    "responding_active",
    "Student asks",
    "A student asks or remarks unprompted, and the teacher replies.",
    "#b0407f",
    "Q",
)
SPEECH = Label(
    "responding_speech",
    "Student’s view",
    "A student gives their own view at length, and the teacher replies.",
    "#cc79a7",
    "V",
)
PRESENTATION = Label(
    "responding_presentation",
    "Student presents",
    "A student presents prepared work or a group’s result, and the teacher replies.",
    "#7a1f55",
    "P",
)
THINKING = Label(
    "triggering_thinking",
    "Prompting thought",
    "The teacher asks an open question: for reasons, a prediction or an opinion.",
    "#b23c00",
    "▲",
)
CORRECTING = Label(
    "correcting_errors",
    "Correcting errors",
    "The teacher says that an answer or a piece of work is wrong, or sets it right.",
    "#7d5a00",
    "×",
)
PEER_REVIEW = Label(
    "guiding_peer_evaluation",
    "Inviting peer review",
    "The teacher asks students to judge a classmate’s work, or their own.",
    "#f6c98a",
    "⇄",
)
RECAP = Label(
    "responding_summary",
    "Student sums up",
    "A student sums up what was covered, and the teacher replies.",
    "#f3d3e4",
    "Σ",
)
VERDICT = Label(
    "responding_evaluation",
    "Student evaluates",
    "A student judges a classmate’s work or their own, and the teacher replies.",
    "#94557a",
    "E",
)
CONFUSION = Label(
    "confusion",
    "Many voices",
    "So many talk at once that no one speaker can be followed.",
    BY_GROUP.colour,
    BY_GROUP.symbol,
)
BEHAVIOUR = Track(
    "behavior",
    "Behaviour",
    (
        *(ASKING, PRAISE, EXPLANATION, COACHING, INSTRUCTION, DEMONSTRATION, PLAYING_VIDEO, EMPHASIS, CHATTING),
        *(ANSWER, INITIATIVE, SPEECH, PRESENTATION, THINKING, CORRECTING, PEER_REVIEW, RECAP, VERDICT),
        *(SILENCE, CONFUSION),
    ),
)
QUESTIONS = (ASKING, THINKING, PEER_REVIEW)
RESPONSES = (ANSWER, INITIATIVE, SPEECH, PRESENTATION, RECAP, VERDICT)

TEACHING = Label(
    "knowledge_teaching",
    "Knowledge teaching",
    "The teacher presents content, with at most the odd question.",
    "#0072b2",
    "◎",
)
INTERACTIVE = Label(
    "interactive", "Interactive", "Quick questions and answers between teacher and class.", "#e69f00", "⇄"
)
HEURISTIC = Label(
    "heuristic", "Heuristic", "Open questions and hints lead students to work something out.", "#b23c00", "▲"
)
EVALUATION = Label("evaluation", "Peer evaluation", "Students judge their own or one another’s work.", "#cc79a7", "◆")
DISCUSSION = Label("discussion", "Discussion", "Students talk with one another, and report back.", "#009e73", "■")
SUMMARY = Label("summary", "Summary", "Teacher or students draw together what was covered.", "#5e3c99", "Σ")
TRAINING = Label("training", "Practice", "Students practise or experiment, or an experiment is shown.", "#f0e442", "✚")
LINK = Track("link", "Link", (TEACHING, INTERACTIVE, HEURISTIC, EVALUATION, DISCUSSION, SUMMARY, TRAINING))

ANSWERED = Label("answered", "Answered", "A question to the class that drew an answer.", "#009e73", "✓")
UNANSWERED = Label("unanswered", "Not answered", "A question to the class that drew no answer.", "#e69f00", "○")
ANSWER_UNKNOWN = Label(
    "answer_unknown", "Answer unknown", "A question to the class. An answer would not have been heard.", "#56b4e9", "?"
)
RHETORICAL = Label("rhetorical", "Rhetorical", "A question that the teacher means to answer.", MIXED.colour, "↩")
CHECK = Label("check", "Check", "“Any questions?”, or “Does that make sense?”", "#cc79a7", "◆")
STUDENT_QUESTION = Label("student_question", "Student’s question", "A student asks something.", "#d55e00", "▲")
TO_THE_CLASS = (ANSWERED, UNANSWERED, ANSWER_UNKNOWN)
EXCHANGE = Track("exchange", "Questions", (*TO_THE_CLASS, RHETORICAL, CHECK, STUDENT_QUESTION))

EXERCISE = Label("exercise", "Exercise", "The class works on a task.", "#f0e442", "✚")
POLL = Label("poll", "Poll", "The class votes, with clickers or hands.", "#e69f00", "▤")
SHOWING = replace(DEMONSTRATION, meaning="Something is shown live.")  # one key has one colour in every track
ARRANGEMENTS = Label("arrangements", "Arrangements", "Deadlines, exams and how the course is run.", "#cc79a7", "◆")
BREAK = Label("break", "Break", "The lecture pauses.", MIXED.colour, "‖")
OUTSIDE = Label("outside_lecture", "Before or after", "The lecture has not begun, or is over.", NOT_VISIBLE.colour, "○")
EPISODE = Track("episode", "Episode", (EXERCISE, POLL, SHOWING, ARRANGEMENTS, BREAK, OUTSIDE))

A_TOPIC = Label("topic", "Topic", "A part of the lecture that is about one thing.", "#56b4e9", "§")
TOPIC = Track("topic", "Topic", (A_TOPIC,))

# The tracks of the timeline, from the top.
LANES = (TOPIC, EPISODE, LINK, EXCHANGE, BEHAVIOUR, SPEAKER, SITUATION, TEACHER, SLIDES, CAMERA)
TRACKS = {track.key: track for track in (*LANES, TRANSCRIPT)}
WORDED = (SLIDES, TOPIC, EXCHANGE)  # the lanes whose spans have a text
TITLED = (SLIDES, TOPIC)  # and those whose spans are named by it
VIEWS = {"students": "Students", "teacher": "Teacher", "both": "Teacher and students", "screen": "Screen capture"}
LANGUAGES = ("en", "ja", "zh")  # in which words are coded


def plain_track(key: str, label_keys: Iterable[str]) -> Track:
    """For a track that a stage gives and that has no definition here. Its names are its keys."""
    labels = (Label(each, each, "", MIXED.colour, MIXED.symbol) for each in dict.fromkeys(label_keys))
    return Track(key, key, tuple(labels))
