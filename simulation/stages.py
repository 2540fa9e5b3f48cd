"""Runs single stages on inputs that a test has made."""

from app.timeline.model import Result, Timeline
from worker.pipeline.joining import with_output
from worker.pipeline.stage import Inputs


def result_of(stages, duration_ms, *values, timeline=None):
    """Each stage gets `values`, and the results of those before it. An error is raised, not reported."""
    result, values = Result(timeline or Timeline(None, duration_ms)), list(values)
    for stage in stages:
        output = stage.label(Inputs(duration_ms, {type(value): value for value in values}))
        result = with_output(result, output, 0)
        result.timeline.warnings.extend(output.warnings)
        values += output.results
    return result
