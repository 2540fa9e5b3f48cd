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

KIB_PER_GIB = 2**20  # Linux gives peak memory in KiB


def stock_cpu_per_second(video: Path, analysis: Path) -> float:
    """CPU-seconds that stock MediaPipe takes for a second of the video, given the seats in an analysis.json."""
    script = Path(__file__).with_name("stock_mediapipe.py")
    command = ["uv", "run", "-q", str(script), str(video), str(analysis)]
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def main(video: Path, view: str | None = None, stock: bool = True) -> None:
    load_models()  # downloads are not timed
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "lectern", "analyze", str(video), "--out", out]
        if view:
            command += ["--view", view]
        started = time.monotonic()
        subprocess.run(command, check=True)
        wall_seconds = time.monotonic() - started
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)

        analysis_path = Path(out, "analysis.json")
        analysis = json.loads(analysis_path.read_bytes())
        video_seconds = analysis["duration_ms"] / 1000
        cpu_per_second = (usage.ru_utime + usage.ru_stime) / video_seconds
        figures: Figures = {
            "seats": str(len(analysis["seats"])),
            "times real time": video_seconds / wall_seconds,
            "CPU-s a second": f"{cpu_per_second:.3f}",
            "GiB": usage.ru_maxrss / KIB_PER_GIB,
        }
        if stock:
            figures["times less CPU than stock"] = stock_cpu_per_second(video, analysis_path) / cpu_per_second
    show("Speed", {video.name: figures})


if __name__ == "__main__":
    typer.run(main)
