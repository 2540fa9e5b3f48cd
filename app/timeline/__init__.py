"""The data: labels, spans, clocks, corrections and messages. It knows no database and no web."""
