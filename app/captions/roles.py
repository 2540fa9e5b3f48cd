"""Replaces speakers' names by roles."""

from collections import Counter
from collections.abc import Sequence

from app.captions.cues import Cue
from app.captions.names import has_teachers_title, stated_role
from app.captions.turns import UNNAMED
from app.timeline.labels import BY_STUDENT, BY_TEACHER
from app.wording import folded

HOST_SHARE = 0.2  # of all words; a professor who says less is the host of whoever says most


def with_roles(cues: Sequence[Cue]) -> list[Cue]:
    """The cues with roles for speakers, or with None where the names do not tell people apart."""
    spellings = {name: folded(name or UNNAMED) for name in {cue.speaker for cue in cues}}
    letters: Counter[str] = Counter()
    for cue in cues:
        letters[spellings[cue.speaker]] += len(cue.text)
    if not _tells_apart(letters):
        return [Cue(cue.start_ms, cue.end_ms, cue.text) for cue in cues if cue.text]
    teachers = _teachers(letters)
    roles = {name: BY_TEACHER.key if same in teachers else BY_STUDENT.key for name, same in spellings.items()}
    return [Cue(cue.start_ms, cue.end_ms, cue.text, roles[cue.speaker]) for cue in cues]


def _tells_apart(letters: Counter[str]) -> bool:
    """One name for nearly all that is said is only the classroom's computer."""
    names = [name for name in letters if name != UNNAMED]
    if len(names) != 1:
        return bool(names)
    return stated_role(names[0]) is not None or letters[UNNAMED] > letters[names[0]]


def _teachers(letters: Counter[str]) -> set[str]:
    """Whoever says most teaches, unless names say otherwise. `letters` counts what each name says."""
    stated = {name for name in letters if stated_role(name) == BY_TEACHER.key}
    titled = {name for name in letters if has_teachers_title(name)}
    teachers = {UNNAMED} | stated | titled
    if stated or sum(letters[name] for name in titled) > HOST_SHARE * letters.total():
        return teachers
    by_amount = [name for name, _ in letters.most_common() if stated_role(name) != BY_STUDENT.key]
    return teachers | set(by_amount[:1])
