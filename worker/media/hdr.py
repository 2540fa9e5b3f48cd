"""Brings HDR video into the ordinary range, with its diffuse white as white."""

import av

PQ, HLG = 16, 18  # FFmpeg's numbers for the transfer functions
_SIGNAL = "((clipval-minval)/(maxval-minval))"
_CURVE = f"if(lte({_SIGNAL},0.5),1.122*{_SIGNAL},0.561*sqrt(exp(({_SIGNAL}-0.5599)/0.1788)+0.2847))"  # ITU-R BT.2100
_CHROMA = "(val-(minval+maxval)/2)*1.5+(minval+maxval)/2"
TONE_MAPS = {
    PQ: "scale=out_transfer=bt709:out_primaries=bt709:out_color_matrix=bt709:intent=relative_colorimetric",
    # Phones record HLG. The exact conversion would double the time to their playback copy, and a table comes close.
    HLG: f"lutyuv=y=minval+(maxval-minval)*min(1,{_CURVE}):u={_CHROMA}:v={_CHROMA}",
}


class ToneMap:
    """Call it with each frame. One that is not HDR comes back as it is."""

    def __init__(self) -> None:
        self._graph: av.filter.Graph | None = None
        self._shape: tuple[int, int, str, int] | None = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if frame.color_trc not in TONE_MAPS:
            return frame
        shape = (frame.width, frame.height, frame.format.name, frame.color_trc)
        if self._graph is None or shape != self._shape:
            self._graph, self._shape = _build_graph(frame), shape
        self._graph.vpush(frame)
        return self._graph.vpull()


def _build_graph(frame: av.VideoFrame) -> av.filter.Graph:
    graph = av.filter.Graph()
    first = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base)
    name, arguments = TONE_MAPS[frame.color_trc].split("=", 1)
    graph.link_nodes(first, graph.add(name, arguments), graph.add("buffersink")).configure()
    return graph
