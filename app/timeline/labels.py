"""Each label and track, defined once. Colours follow Okabe and Ito's palette, and each has a symbol as well."""

from collections.abc import Iterable
from dataclasses import replace

from app.timeline.label_types import Label, Track
from app.translation import N_

LOOKING_AHEAD = Label(
    "looking_ahead", N_("Looking ahead"), N_("Most students face the front, heads up."), "#0072b2", "●"
)
HEADS_DOWN = Label("heads_down", N_("Heads down"), N_("Most students look down at their desks."), "#e69f00", "▼")
LOOKING_AWAY = Label(
    "looking_away", N_("Looking away"), N_("Most students have turned from the front."), "#cc79a7", "◆"
)
HANDS_RAISED = Label("hands_raised", N_("Hands raised"), N_("Most students have a hand up."), "#b23c00", "▲")
GROUP_WORK = Label("group_work", N_("Group work"), N_("Students have turned towards one another."), "#009e73", "■")
MIXED = Label("mixed", N_("Mixed"), N_("No one posture holds for half of the visible students."), "#9aa7b4", "◐")
NOT_VISIBLE = Label("not_visible", N_("Not visible"), N_("Too few students can be seen to say."), "#dfe3e7", "○")

POSTURES = (LOOKING_AHEAD, HEADS_DOWN, LOOKING_AWAY, HANDS_RAISED)
SITUATION = Track("situation", N_("Class"), (*POSTURES, GROUP_WORK, MIXED, NOT_VISIBLE))

RAISED = Label("raised", N_("Hand up"), N_("One or more students hold a hand up."), HANDS_RAISED.colour, "↑")
HANDS = Track("hands", N_("Hands"), (RAISED,))

WRITING = Label("writing", N_("Writing"), N_("The teacher writes on a board, or wipes it."), "#5e3c99", "✚")
EXPLAINING = Label(
    "explaining", N_("Explaining"), N_("The teacher stays in one place, not writing or pointing."), "#56b4e9", "◎"
)
POINTING = Label(
    "pointing", N_("Pointing"), N_("The teacher holds out an arm towards a board or screen."), "#f0e442", "→"
)
MOVING = Label("moving", N_("Moving"), N_("The teacher walks across the room."), "#1b7a6b", "⇄")
OUT_OF_VIEW = Label("out_of_view", N_("Out of view"), N_("The teacher is not in the picture."), NOT_VISIBLE.colour, "○")
TEACHER = Track("teacher", N_("Teacher"), (WRITING, EXPLAINING, POINTING, MOVING, OUT_OF_VIEW))

SLIDE = Label("slide", N_("Slide"), N_("One slide, with whatever is added to it."), "#c3cbf0", "□")
VIDEO = Label("video", N_("Video"), N_("The screen shows moving pictures."), "#3b4252", "▷")
SLIDES = Track("slide", N_("Slides"), (SLIDE, VIDEO))

ON_TEACHER = Label("on_teacher", N_("Teacher"), N_("The shot is on the teacher."), "#d7e6dd", "◯")
ON_BOARD = Label("on_board", N_("Board"), N_("The shot is on the teacher and the writing."), "#a9c9b8", "◇")
ON_SCREEN = Label("on_screen", N_("Screen"), N_("The shot holds the whole screen."), "#d9cfb8", "□")
WIDE = Label("wide", N_("Whole room"), N_("The shot is the whole picture."), "#eceef1", "⇔")
CAMERA = Track("camera", N_("Auto camera"), (ON_TEACHER, ON_BOARD, ON_SCREEN, WIDE))
CAMERA_MOVE_MS = 1200  # from one shot to the next, in the player and in the rendered video

BY_TEACHER = Label("teacher", N_("Teacher"), N_("The teacher speaks."), "#56b4e9", "●")
BY_STUDENT = Label("student", N_("A student"), N_("One voice other than the teacher’s speaks."), "#d55e00", "▲")
BY_GROUP = Label("group", N_("Many at once"), N_("Many people talk at the same time."), "#009e73", "≈")
SILENCE = Label("silence", N_("Silence"), N_("Nobody speaks."), NOT_VISIBLE.colour, "○")
SPEAKER = Track("speaker", N_("Who speaks"), (BY_TEACHER, BY_STUDENT, BY_GROUP, SILENCE), "Voice")
UNKNOWN_VOICE = Label("unknown", N_("Unknown"), N_("Neither sound nor names say who speaks."), MIXED.colour, "?")
BY_VIDEO = Label("video", N_("Video"), N_("A voice in a video."), VIDEO.colour, VIDEO.symbol)
TRANSCRIPT = Track("transcript", N_("Transcript"), (BY_TEACHER, BY_STUDENT, BY_VIDEO, UNKNOWN_VOICE))

# Li and Chai's table 1, in its order. It names the codes; the definitions are Lectern's. A family shares a hue.
ASKING = Label(
    "asking_questions",
    N_("Asking questions"),
    N_("The teacher asks for a fact or a next step, or checks with the class."),
    "#e69f00",
    "?",
)
PRAISE = Label("praise", N_("Praise"), N_("The teacher praises or encourages students."), "#f0e442", "★")
EXPLANATION = Label(
    "explanation", N_("Explanation"), N_("The teacher presents, works through or sums up content."), "#56b4e9", "◎"
)
COACHING = Label(
    "coaching",
    N_("Helping students"),
    N_("The teacher helps one student or group while the class works."),
    "#1b7a6b",
    "✚",
    "Coaching",
)
INSTRUCTION = Label(
    "instruction",
    N_("Giving directions"),
    N_("The teacher tells the class what to do, or gives course arrangements."),
    "#5e3c99",
    "→",
    "Instruction",
)
DEMONSTRATION = Label(
    "demonstration",
    N_("Demonstration"),
    N_("The teacher shows something live, with objects, the body or software."),
    "#9d8fd6",
    "◆",
)
PLAYING_VIDEO = Label(
    "playing_video", N_("Playing video"), N_("A video or a recording plays."), VIDEO.colour, VIDEO.symbol
)
EMPHASIS = Label(
    "emphasis", N_("Emphasis"), N_("The teacher marks something as important, or warns of a pitfall."), "#005a8f", "!"
)
CHATTING = Label(
    "chatting",
    N_("Small talk"),
    N_("Greetings, small talk and other talk off the subject."),
    "#b8a98f",
    "~",
    "Chatting",
)
ANSWER = Label(
    "responding_passive",
    N_("Student answers"),
    N_("A student answers the teacher’s question, and the teacher replies."),
    "#e8a8cb",
    "A",
)
INITIATIVE = Label(
    "responding_active",
    N_("Student asks"),
    N_("A student asks or remarks unprompted, and the teacher replies."),
    "#b0407f",
    "Q",
)
SPEECH = Label(
    "responding_speech",
    N_("Student’s view"),
    N_("A student gives their own view at length, and the teacher replies."),
    "#cc79a7",
    "V",
)
PRESENTATION = Label(
    "responding_presentation",
    N_("Student presents"),
    N_("A student presents prepared work or a group’s result, and the teacher replies."),
    "#7a1f55",
    "P",
)
THINKING = Label(
    "triggering_thinking",
    N_("Open question"),
    N_("The teacher asks an open question: for reasons, a prediction or an opinion."),
    "#b23c00",
    "▲",
    "Prompting thought",
)
CORRECTING = Label(
    "correcting_errors",
    N_("Correcting errors"),
    N_("The teacher says that an answer or a piece of work is wrong, or sets it right."),
    "#7d5a00",
    "×",
)
PEER_REVIEW = Label(
    "guiding_peer_evaluation",
    N_("Inviting peer review"),
    N_("The teacher asks students to judge a classmate’s work, or their own."),
    "#f6c98a",
    "⇄",
)
RECAP = Label(
    "responding_summary",
    N_("Student sums up"),
    N_("A student sums up what was covered, and the teacher replies."),
    "#f3d3e4",
    "Σ",
)
VERDICT = Label(
    "responding_evaluation",
    N_("Student evaluates"),
    N_("A student judges a classmate’s work or their own, and the teacher replies."),
    "#94557a",
    "E",
)
CONFUSION = Label(
    "confusion",
    N_("Many voices"),
    N_("So many talk at once that no one speaker can be followed."),
    BY_GROUP.colour,
    BY_GROUP.symbol,
)
BEHAVIOUR = Track(
    "behavior",
    N_("Teaching behaviour"),
    (
        *(ASKING, PRAISE, EXPLANATION, COACHING, INSTRUCTION, DEMONSTRATION, PLAYING_VIDEO, EMPHASIS, CHATTING),
        *(ANSWER, INITIATIVE, SPEECH, PRESENTATION, THINKING, CORRECTING, PEER_REVIEW, RECAP, VERDICT),
        *(SILENCE, CONFUSION),
    ),
    "Behaviour",
)
QUESTIONS = (ASKING, THINKING, PEER_REVIEW)
RESPONSES = (ANSWER, INITIATIVE, SPEECH, PRESENTATION, RECAP, VERDICT)

TEACHING = Label(
    "knowledge_teaching",
    N_("Lecturing"),
    N_("The teacher presents content, with at most the odd question."),
    "#0072b2",
    "◎",
    "Knowledge teaching",
)
INTERACTIVE = Label(
    "interactive",
    N_("Questions and answers"),
    N_("Quick questions and answers between teacher and class."),
    "#e69f00",
    "⇄",
    "Interactive",
)
HEURISTIC = Label(
    "heuristic",
    N_("Guided thinking"),
    N_("Open questions and hints lead students to work something out."),
    "#b23c00",
    "▲",
    "Heuristic",
)
EVALUATION = Label(
    "evaluation",
    N_("Peer feedback"),
    N_("Students judge their own or one another’s work."),
    "#cc79a7",
    "◆",
    "Peer evaluation",
)
DISCUSSION = Label(
    "discussion", N_("Discussion"), N_("Students talk with one another, and report back."), "#009e73", "■"
)
SUMMARY = Label(
    "summary", N_("Summing up"), N_("Teacher or students draw together what was covered."), "#5e3c99", "Σ", "Summary"
)
TRAINING = Label(
    "training", N_("Practice"), N_("Students practise or experiment, or an experiment is shown."), "#f0e442", "✚"
)
LINK = Track(
    "link", N_("Lesson phase"), (TEACHING, INTERACTIVE, HEURISTIC, EVALUATION, DISCUSSION, SUMMARY, TRAINING), "Link"
)

ANSWERED = Label("answered", N_("Answered"), N_("A question to the class that drew an answer."), "#009e73", "✓")
UNANSWERED = Label("unanswered", N_("Not answered"), N_("A question to the class that drew no answer."), "#e69f00", "○")
ANSWER_UNKNOWN = Label(
    "answer_unknown",
    N_("Answer unknown"),
    N_("A question to the class. An answer would not have been heard."),
    "#56b4e9",
    "?",
)
RHETORICAL = Label(
    "rhetorical", N_("Rhetorical"), N_("A question that the teacher means to answer."), MIXED.colour, "↩"
)
CHECK = Label("check", N_("Checking in"), N_("“Any questions?”, or “Does that make sense?”"), "#cc79a7", "◆", "Check")
STUDENT_QUESTION = Label("student_question", N_("Student’s question"), N_("A student asks something."), "#d55e00", "▲")
TO_THE_CLASS = (ANSWERED, UNANSWERED, ANSWER_UNKNOWN)
EXCHANGE = Track("exchange", N_("Questions"), (*TO_THE_CLASS, RHETORICAL, CHECK, STUDENT_QUESTION))

EXERCISE = Label("exercise", N_("Exercise"), N_("The class works on a task."), "#f0e442", "✚")
POLL = Label("poll", N_("Poll"), N_("The class votes, with clickers or hands."), "#e69f00", "▤")
SHOWING = replace(DEMONSTRATION, english_meaning=N_("Something is shown live."))  # one key, one colour, in any track
ARRANGEMENTS = Label(
    "arrangements",
    N_("Announcements"),
    N_("Deadlines, exams and how the course is run."),
    "#cc79a7",
    "◆",
    "Arrangements",
)
BREAK = Label("break", N_("Break"), N_("The lecture pauses."), MIXED.colour, "‖")
OUTSIDE = Label(
    "outside_lecture", N_("Before or after"), N_("The lecture has not begun, or is over."), NOT_VISIBLE.colour, "○"
)
EPISODE = Track("episode", N_("Activity"), (EXERCISE, POLL, SHOWING, ARRANGEMENTS, BREAK, OUTSIDE), "Episode")

A_TOPIC = Label("topic", N_("Topic"), N_("A part of the lecture that is about one thing."), "#56b4e9", "§")
TOPIC = Track("topic", N_("Topic"), (A_TOPIC,))

# The tracks of the timeline, from the top.
LANES = (TOPIC, EPISODE, LINK, EXCHANGE, BEHAVIOUR, SPEAKER, HANDS, SITUATION, TEACHER, SLIDES, CAMERA)
TRACKS = {track.key: track for track in (*LANES, TRANSCRIPT)}
WORDED = (SLIDES, TOPIC, EXCHANGE)  # the lanes whose spans have a text
TITLED = (SLIDES, TOPIC)  # and those whose spans are named by it
VIEWS = {
    "students": N_("Students"),
    "teacher": N_("Teacher"),
    "both": N_("Teacher and students"),
    "screen": N_("Screen capture"),
}
LANGUAGES = ("en", "ja", "zh")  # in which words are coded


def plain_track(key: str, label_keys: Iterable[str]) -> Track:
    """For a track that a stage gives and that has no definition here. Its names are its keys."""
    labels = (Label(each, each, "", MIXED.colour, MIXED.symbol) for each in dict.fromkeys(label_keys))
    return Track(key, key, tuple(labels))
