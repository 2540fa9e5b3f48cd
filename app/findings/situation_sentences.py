"""Every sentence that says what the class was doing, whole, for each situation."""

from dataclasses import dataclass

from app.timeline.labels import GROUP_WORK, HANDS_RAISED, HEADS_DOWN, LOOKING_AHEAD, LOOKING_AWAY, MIXED
from app.translation import N_


@dataclass(frozen=True)
class SituationSentences:
    in_lesson: str
    in_part: str
    from_time: str
    by_halves: str
    longest: str
    question: str  # to ask oneself on watching it begin


# The rarer situations first, in which order their moments are offered.
SENTENCES = {
    HANDS_RAISED.key: SituationSentences(
        in_lesson=N_("Most students had a hand up for {length} ({share})."),
        in_part=N_("Most students had a hand up for {share} of the time."),
        from_time=N_("From {time}, most students had a hand up for {length}."),
        by_halves=N_(
            "While the class was visible, most students had a hand up "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, most students had a hand up for {length}."),
        question=N_("What had you just asked?"),
    ),
    GROUP_WORK.key: SituationSentences(
        in_lesson=N_("Students worked in groups for {length} ({share})."),
        in_part=N_("Students worked in groups for {share} of the time."),
        from_time=N_("From {time}, students worked in groups for {length}."),
        by_halves=N_(
            "While the class was visible, students worked in groups "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, students worked in groups for {length}."),
        question=N_("How did you set the task?"),
    ),
    LOOKING_AWAY.key: SituationSentences(
        in_lesson=N_("Most students looked away from the front for {length} ({share})."),
        in_part=N_("Most students looked away from the front for {share} of the time."),
        from_time=N_("From {time}, most students looked away from the front for {length}."),
        by_halves=N_(
            "While the class was visible, most students looked away from the front "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, most students looked away from the front for {length}."),
        question=N_("What did they turn towards?"),
    ),
    HEADS_DOWN.key: SituationSentences(
        in_lesson=N_("Most students had their heads down for {length} ({share})."),
        in_part=N_("Most students had their heads down for {share} of the time."),
        from_time=N_("From {time}, most students had their heads down for {length}."),
        by_halves=N_(
            "While the class was visible, most students had their heads down "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, most students had their heads down for {length}."),
        question=N_("What did they have in front of them?"),
    ),
    LOOKING_AHEAD.key: SituationSentences(
        in_lesson=N_("Most students looked ahead for {length} ({share})."),
        in_part=N_("Most students looked ahead for {share} of the time."),
        from_time=N_("From {time}, most students looked ahead for {length}."),
        by_halves=N_(
            "While the class was visible, most students looked ahead "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, most students looked ahead for {length}."),
        question=N_("What were you showing or saying?"),
    ),
    MIXED.key: SituationSentences(
        in_lesson=N_("Students were doing different things for {length} ({share})."),
        in_part=N_("Students were doing different things for {share} of the time."),
        from_time=N_("From {time}, students were doing different things for {length}."),
        by_halves=N_(
            "While the class was visible, students were doing different things "
            "for {early} of the first half and {late} of the second."
        ),
        longest=N_("In the longest unbroken stretch, students were doing different things for {length}."),
        question=N_("What had you asked them to do?"),
    ),
}
