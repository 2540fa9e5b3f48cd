"""`lectern analyze` beside stock MediaPipe, on a video of your choice: python -m benchmarks.speed VIDEO"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typer

from benchmarks.figures import Figures, show
from benchmarks.pipeline import load_models


def main(video: Path, view: str | None = None, stock: bool = True) -> None:
    load_models()  # downloads are not timed
    with tempfile.TemporaryDirectory() as out:
        started = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "lectern", "analyze", str(video), "--out", out, *(["--view", view] if view else [])],
            check=True,
        )
        wall, usage = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        analysis = json.loads(Path(out, "analysis.json").read_bytes())
        seconds = analysis["duration_ms"] / 1000
        cpu = (usage.ru_utime + usage.ru_stime) / seconds
        figures: Figures = {
            "seats": str(len(analysis["seats"])),
            "times real time": seconds / wall,
            "CPU-s a second": f"{cpu:.3f}",
        }
        figures["GiB"] = usage.ru_maxrss / 2**20
        if stock:
            script = Path(__file__).with_name("stock_mediapipe.py")
            command = ["uv", "run", "-q", str(script), str(video), f"{out}/analysis.json"]
            figures["times less CPU than stock"] = (
                float(subprocess.check_output(command, stderr=subprocess.DEVNULL)) / cpu
            )
    show("Speed", {video.name: figures})


if __name__ == "__main__":
    typer.run(main)
