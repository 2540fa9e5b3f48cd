from app.timeline.delaying import delayed
from app.timeline.links import CUES_VERSION, KEYS, STEP_MS
from app.timeline.model import LinkCues, Result, Span, Timeline


def test_link_cues_and_the_sounds_quality_move_whole_to_another_clock():
    nothing, cue = [0.0] * len(KEYS), [0.5] * len(KEYS)
    timeline = Timeline(None, STEP_MS, link_cues=LinkCues([cue], [cue], CUES_VERSION), sound=[Span(0, 900, "clear")])
    moved = delayed(Result(timeline), STEP_MS, 2 * STEP_MS).timeline
    assert moved.link_cues == LinkCues([nothing, cue], [nothing, cue], CUES_VERSION)
    assert moved.sound == [Span(STEP_MS, STEP_MS + 900, "clear")]
