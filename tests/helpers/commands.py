"""The `lectern` command, run in this process."""

import json

from typer.testing import CliRunner

from lectern.main import cli


def analyze(out, *arguments):
    result = CliRunner().invoke(cli, ["analyze", *map(str, arguments), "--out", str(out)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
    assert all((out / name).stat().st_size for name in ("timeline.eaf", "timeline.csv", "captions.vtt", "chapters.vtt"))
    return json.loads((out / "analysis.json").read_bytes())


def run(settings, *arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), env=settings.as_environment())
