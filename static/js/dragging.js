// While correcting: dragging a span's edge, or along a track to add a span. Escape drops the drag.
import { element } from "./dom.js";

const DRAG_PIXELS = 6;

export function connectDragging(timeline, selection, add, moveEdge) {
  timeline.lanes.addEventListener("pointerdown", (down) => {
    const lane = down.target.closest(".lane");
    const edge = down.target.dataset.drags;
    // A finger on a track scrolls it.
    if (!selection.isHeld || !lane || down.button || (down.pointerType === "touch" && !edge)) return;
    const fixed = edge ? selection.span[edge === "end" ? "start" : "end"] : timeline.timeAt(down);
    const ghost = element("div", { className: "ghost" });
    const dragging = new AbortController();
    const { signal } = dragging;
    const extent = (event) => [fixed, timeline.timeAt(event)].sort((a, b) => a - b);
    const move = (event) => {
      if (!timeline.wasDragged && Math.abs(event.clientX - down.clientX) < DRAG_PIXELS) return;
      timeline.wasDragged = true;
      lane.append(timeline.place(ghost, ...extent(event)));
      lane.setPointerCapture(event.pointerId);
    };
    const stop = () => {
      dragging.abort();
      ghost.remove();
    };
    const finish = (event) => {
      stop();
      if (!timeline.wasDragged) return;
      if (edge) return moveEdge(edge, Math.round(timeline.timeAt(event)));
      selection.choose(lane.dataset.track);
      add(...extent(event).map(Math.round));
    };
    const cancel = (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      stop();
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", finish, { signal });
    addEventListener("pointercancel", stop, { signal });
    addEventListener("keydown", cancel, { signal, capture: true });
  });
}
