"""The layout of the small pictures shown on hover: one every two seconds, a minute to a sheet."""

STEP_MS = 2000
COLUMNS, ROWS = 6, 5
SHEET_MS = STEP_MS * COLUMNS * ROWS
COVER = "cover.jpg"


def sheet_name(number: int) -> str:
    return f"previews-{number}.jpg"
