// The picture and caption that follow the pointer over the timeline.
import { clock, covers, spanAt } from "./time.js";

function trackAt(target) {
  const lane = target.closest("[data-track]");
  if (lane) return lane.dataset.track;
  return target.closest(".band") ? "situation" : null;
}

export function showPreviews(root, timeline, data) {
  const preview = root.querySelector(".preview");
  const [picture, name, detail] = preview.children;
  const { step, columns, rows } = data.previews;
  picture.style.backgroundSize = `${columns * 100}% ${rows * 100}%`;

  timeline.lanes.addEventListener("pointerleave", () => (preview.hidden = true));
  timeline.lanes.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    const time = timeline.timeAt(event);
    const track = trackAt(event.target) ?? timeline.selection.track;
    const pictured = data.recordings.filter(({ hasPicture }) => hasPicture);
    const recording = pictured.find(({ tracks }) => tracks.includes(track)) ?? pictured[0];
    picture.hidden = !recording || !covers(recording, time);
    if (!picture.hidden) {
      const number = Math.floor((time - recording.start) / step);
      const [column, row] = [number % columns, Math.floor(number / columns) % rows];
      picture.style.aspectRatio = recording.aspect;
      picture.style.backgroundImage = `url("${recording.url}/previews/${Math.floor(number / (columns * rows))}")`;
      picture.style.backgroundPosition = `${(column * 100) / (columns - 1)}% ${(row * 100) / (rows - 1)}%`;
    }

    const span = spanAt(data.tracks[track], time);
    name.textContent = span?.name ?? "";
    detail.textContent = clock(time) + (span ? ` · scene ${clock(span.start)} to ${clock(span.end)}` : "");

    preview.hidden = false;
    const left = event.clientX - root.getBoundingClientRect().left - preview.offsetWidth / 2;
    preview.style.left = `${Math.min(Math.max(left, 0), root.clientWidth - preview.offsetWidth)}px`;
  });
}
