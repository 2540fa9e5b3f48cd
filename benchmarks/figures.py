"""Formats and prints what the benchmarks find."""

import numpy as np
from rich.console import Console
from rich.table import Table

Figures = dict[str, float | str]  # one row of a table, by column
TABLE_WIDTH = 150  # characters: the widest table fits without wrapping


def precision_and_recall(truth: np.ndarray, found: np.ndarray) -> str:
    """Of two boolean arrays, as "0.94 / 1.00". Precision is 0 where nothing was found."""
    precision = (truth & found).sum() / max(1, found.sum())
    recall = found[truth].mean()
    return f"{precision:.2f} / {recall:.2f}"


def show(title: str, rows: dict[str, Figures]) -> None:
    """Prints a table with every column that any row has. Floats get two decimals."""
    columns = list(dict.fromkeys(column for figures in rows.values() for column in figures))
    table = Table("", *columns, title=title)
    for name, figures in rows.items():
        table.add_row(name, *(_cell(figures.get(column, "")) for column in columns))
    Console(width=TABLE_WIDTH).print(table)


def _cell(value: float | str) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
