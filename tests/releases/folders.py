"""Lays out again the data folder that a release left."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from app.settings import SQLITE_NAME
from tests.releases.recordings import write_recording

STAND_IN_JPEG = cv2.imencode(".jpg", np.full((90, 160, 3), 200, np.uint8))[1].tobytes()


@dataclass(frozen=True)
class Release:
    version: str

    @property
    def kept(self):
        return Path(__file__).parent / self.version

    @property
    def manifest(self):
        return json.loads((self.kept / "manifest.json").read_bytes())

    @property
    def lectures(self):
        """The address of each analysed lecture, by name."""
        return self.manifest["lectures"]

    def exported(self, lecture):
        return json.loads((self.kept / f"{lecture}.analysis.json").read_bytes())

    def lay_out(self, data, recordings):
        """Fills the folder `data`. The folder `recordings` keeps those that had to be written, for the next time."""
        shutil.copytree(self.kept / "media", data / "media")
        with closing(sqlite3.connect(data / SQLITE_NAME)) as db:
            db.executescript((self.kept / "lectern.sql").read_text("utf-8"))
            uploaded = dict(db.execute("SELECT 'recording-' || recording_id, name FROM recording_files"))
        for name in self.manifest["left_out"]:
            file = data / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.suffix == ".jpg":
                file.write_bytes(STAND_IN_JPEG)
                continue
            original = recordings / uploaded[file.parent.name]  # also stands in for its playback copy
            shutil.copy(original if original.exists() else write_recording(original), file)
