// The picture and caption that follow the pointer over the timeline.
import { element } from "./dom.js";
import { areEvents } from "./lanes.js";
import { countsIn, sharesIn } from "./make_up.js";
import { clock, covers, spanAt, stretch } from "./time.js";
import { language } from "./translation.js";

const LISTED_LABELS = 5; // of a column's make-up
const SMALLEST_SHARE = 0.005; // what would read as 0%
const percent = new Intl.NumberFormat(language, { style: "percent" });

function trackAt(target) {
  const lane = target.closest("[data-track]");
  if (lane) return lane.dataset.track;
  return target.closest(".band") ? "situation" : null;
}

function makeUpRows(data, track, column) {
  const amounts = [...(areEvents(track) ? countsIn : sharesIn)(data.tracks[track], column)];
  const largest = amounts.filter(([, amount]) => amount >= SMALLEST_SHARE).sort((a, b) => b[1] - a[1]);
  return largest.slice(0, LISTED_LABELS).map(([key, amount]) => {
    const { name, symbol } = data.labels[track].find((label) => label.key === key);
    const chip = element("i", { className: `chip label-${key}` }, symbol);
    return element("li", {}, chip, name, element("b", {}, areEvents(track) ? amount : percent.format(amount)));
  });
}

export function showPreviews(root, timeline, data) {
  const preview = root.querySelector(".preview");
  const [picture, name, makeUp, detail] = preview.children;
  const { step, columns, rows } = data.previews;
  picture.style.backgroundSize = `${columns * 100}% ${rows * 100}%`;

  function showPicture(track, time) {
    const pictured = data.recordings.filter(({ hasPicture }) => hasPicture);
    const recording = pictured.find(({ tracks }) => tracks.includes(track)) ?? pictured[0];
    picture.hidden = !recording || !covers(recording, time);
    if (picture.hidden) return;
    const number = Math.floor((time - recording.start) / step);
    const [column, row] = [number % columns, Math.floor(number / columns) % rows];
    picture.style.aspectRatio = recording.aspect;
    picture.style.backgroundImage = `url("${recording.url}/previews/${Math.floor(number / (columns * rows))}")`;
    picture.style.backgroundPosition = `${(column * 100) / (columns - 1)}% ${(row * 100) / (rows - 1)}%`;
  }

  timeline.lanes.addEventListener("pointerleave", () => (preview.hidden = true));
  timeline.lanes.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    const left = event.clientX - root.getBoundingClientRect().left;
    const time = timeline.timeAt(event);
    const track = trackAt(event.target) ?? timeline.selection.track;
    showPicture(track, time);

    const column = timeline.columnAt(track, time);
    const span = column ? null : (event.target.closest(".segment")?.span ?? spanAt(data.tracks[track], time));
    name.textContent = span?.text || span?.name || "";
    makeUp.replaceChildren(...(column ? makeUpRows(data, track, column) : []));
    const extent = column ?? span;
    detail.textContent = [!column && clock(time), extent && stretch(extent)].filter(Boolean).join(" · ");

    preview.hidden = false;
    preview.style.setProperty("--at", `${left}px`);
  });
}
