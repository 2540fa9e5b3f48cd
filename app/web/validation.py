"""Says what is wrong with a form's field, in the reader's language."""

from collections.abc import Mapping
from typing import Any

from app.translation import N_, _

# Fields that people fill in, by their names in a form. The others go by those names.
FIELDS = {
    "title": N_("Title"),
    "course": N_("Course"),
    "date": N_("Date"),
    "name": N_("Name"),
    "email": N_("Email"),
    "password": N_("Password"),
    "current": N_("Current password"),
    "language": N_("Language"),
    "invitee": N_("Who it is for"),
    "quota": N_("Storage limit"),
    "filename": N_("File name"),
    "offset": N_("Start time"),
    "text": N_("Text"),
}
IS_MISSING = N_("“{field}” is missing.")
IS_NO_NUMBER = N_("“{field}” must be a number.")
IS_NO_DATE = N_("“{field}” must be a date, such as 2026-04-30.")
IS_INVALID = N_("“{field}” has a value that Lectern cannot use.")
# By pydantic's type of error. Its context fills the places.
PROBLEMS = {
    "missing": IS_MISSING,
    "string_too_short": IS_MISSING,
    "string_too_long": N_("“{field}” is too long. It can have at most {max_length} characters."),
    "too_long": N_("“{field}” has too many entries. It can have at most {max_length}."),
    "greater_than_equal": N_("“{field}” must be {ge} or more."),
    "less_than_equal": N_("“{field}” must be {le} or less."),
    "float_parsing": IS_NO_NUMBER,
    "int_parsing": IS_NO_NUMBER,
    "finite_number": IS_NO_NUMBER,
    "date_parsing": IS_NO_DATE,
    "date_from_datetime_parsing": IS_NO_DATE,
    "date_from_datetime_inexact": IS_NO_DATE,
}


def describe_problem(problem: Mapping[str, Any]) -> str:
    """Takes one of pydantic's errors. A validator of our own raises a ValueError with a whole, translated sentence."""
    context = problem.get("ctx", {})
    if problem["type"] == "value_error":
        return str(context["error"])
    name = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
    field = _(FIELDS[name]) if name in FIELDS else name.replace("_", " ")
    limits = {key: f"{value:,.10g}" for key, value in context.items() if isinstance(value, int | float)}
    return _(PROBLEMS.get(problem["type"], IS_INVALID), field=field, **limits)
