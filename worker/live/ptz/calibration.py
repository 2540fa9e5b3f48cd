"""Learns where the second camera must point for a shot, by matching its picture in the wide one at a few positions.

Nothing is assumed of its units, of which way it turns, or of where it hangs.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from app.timeline.model import Box
from worker.live.ptz.matching import centre_of
from worker.live.ptz.rig import Rig
from worker.live.ptz.visca import CameraLost, Position
from worker.models.boxes import centres, sizes
from worker.room.quads import sides, transform

HOME = Position(0, 0, 0)
PROBES = (64, -64, 512, -512, 4096, -4096)  # units: 64 are 4.4 degrees on most cameras, and a quarter of one on some
MIN_PROBE_SHIFT = 0.025  # of the wide picture
AIMS = ((0.3, 0.35), (0.7, 0.35), (0.7, 0.65), (0.3, 0.65), (0.5, 0.45))  # of the wide picture; the zoom is at the last
MIN_SIGHTINGS = 6  # of the eight above, since a homography takes four and two more check it
MAX_AIM_ERROR = 0.03  # of the wide picture
ZOOMS = range(0x0C00, 0x4001, 0x0C00)  # VISCA's optical zoom ends at 0x4000
CLOSE_ENOUGH = 0.35  # of the wide picture: no shot is tighter
SPARE = 1.08  # the view's side over the shot's, for the errors of this calibration
NOT_FOUND = "its picture is not found in the wide one. Point it at the front of the room"


@dataclass(frozen=True)
class Calibration:
    aiming: np.ndarray  # the homography from fractions of the wide picture to pan and tilt
    zooms: np.ndarray  # rising
    sides: np.ndarray  # of the largest shot that each zoom holds

    def position_for(self, shot: Box) -> Position | None:
        """None if the camera cannot show so much."""
        side = SPARE * sizes(np.array(shot))[0]
        if side > self.sides[0]:
            return None
        pan, tilt = transform(centres(np.array(shot)), self.aiming)
        zoom = np.interp(-np.log(side), -np.log(self.sides), self.zooms)
        return Position(round(pan), round(tilt), round(zoom))


@dataclass(frozen=True)
class _Sighting:
    position: Position
    view: np.ndarray  # a quad in fractions of the wide picture

    @property
    def pan_tilt(self) -> np.ndarray:
        return np.array(self.position[:2], float)

    @property
    def centre(self) -> np.ndarray:
        return centre_of(self.view)

    @property
    def side(self) -> float:
        return min(sides(self.view))


def calibrate(rig: Rig) -> Calibration:
    """Raises CameraLost."""
    start = _sight(rig, rig.position._replace(zoom=0)) or _sight(rig, HOME)
    if start is None:
        raise CameraLost(NOT_FOUND)
    sightings = [start, _probe(rig, start, np.array([1, 0])), _probe(rig, start, np.array([0, 1]))]
    for aim in AIMS:
        if sighting := _sight(rig, _rough_position(sightings, aim)):
            sightings.append(sighting)
    aiming = _fit_aiming(sightings)
    ladder = _zoom_ladder(rig, sightings[-1])
    return Calibration(
        aiming, np.array([rung.position.zoom for rung in ladder]), np.array([rung.side for rung in ladder])
    )


def _sight(rig: Rig, position: Position) -> _Sighting | None:
    view = rig.go_to(position)
    return None if view is None else _Sighting(rig.position, view)


def _probe(rig: Rig, start: _Sighting, axis: np.ndarray) -> _Sighting:
    """A turn about one axis that is large enough to be measured."""
    for units in PROBES:
        pan, tilt = (start.pan_tilt + units * axis).astype(int).tolist()
        sighting = _sight(rig, Position(pan, tilt, 0))
        if sighting and np.linalg.norm(sighting.centre - start.centre) > MIN_PROBE_SHIFT:
            return sighting
    raise CameraLost("its picture does not follow its moves. --ptz and --ptz-source must be of one camera")


def _rough_position(sightings: list[_Sighting], aim: tuple[float, float]) -> Position:
    """By the plane through the sightings so far."""
    places = np.array([[*sighting.centre, 1] for sighting in sightings])
    plane, *_ = np.linalg.lstsq(places, np.array([sighting.pan_tilt for sighting in sightings]))
    pan, tilt = np.array([*aim, 1]) @ plane
    return Position(round(pan), round(tilt), 0)


def _fit_aiming(sightings: list[_Sighting]) -> np.ndarray:
    if len(sightings) < MIN_SIGHTINGS:
        raise CameraLost(NOT_FOUND)
    places = np.array([sighting.centre for sighting in sightings])
    pan_tilts = np.array([sighting.pan_tilt for sighting in sightings])
    aiming, _ = cv2.findHomography(places, pan_tilts)
    if aiming is None or np.abs(transform(pan_tilts, np.linalg.pinv(aiming)) - places).max() > MAX_AIM_ERROR:
        raise CameraLost("its positions do not agree with its pictures")
    return aiming


def _zoom_ladder(rig: Rig, widest: _Sighting) -> list[_Sighting]:
    """Ever closer views, as far as they can be matched."""
    ladder = [widest]
    for zoom in ZOOMS:
        rung = _sight(rig, widest.position._replace(zoom=zoom))
        if rung is None or rung.side >= ladder[-1].side:
            break
        ladder.append(rung)
        if rung.side < CLOSE_ENOUGH:
            break
    if len(ladder) == 1:
        raise CameraLost("its picture is not found in the wide one once it zooms in")
    return ladder
