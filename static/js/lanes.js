// Draws the part of one track that is near the view: span by span, or by its make-up where spans are too thin to read.
import { element } from "./dom.js";
import { columnLength, columnsOver, countsIn, isDense, labelsByTime, posturesIn, sharesIn } from "./make_up.js";
import { indexAfter, intersect, overlapping } from "./time.js";

const EVENTS = ["exchange", "hands"]; // tracks of brief marks, whose number matters and not their length
const TITLED = ["topic", "slide"]; // whose spans differ in their titles, and so have no make-up
const LETTER_PIXELS = 7.5;
const WIDE_LETTER = /[\u2e80-\uffef]/g; // takes the room of two
const TITLE_LETTERS = 6; // the fewest that are worth showing
const THIN_LETTERS = 0.6;

export const areEvents = (track) => EVENTS.includes(track);
const widthOf = (text) => text.replace(WIDE_LETTER, "  ").length;

export function place(part, { start, end }, duration) {
  Object.assign(part.style, { left: `${(100 * start) / duration}%`, width: `${(100 * (end - start)) / duration}%` });
  return part;
}

// A view has the lecture's `data`, the `stretch` to draw, `pixelsPerMs`, and the spans that play `only`, if any.
// Gives the length of the columns, or null if the track is drawn span by span.
export function drawLane(lane, view, mustShowSpans) {
  const { track } = lane.dataset;
  const { data, stretch, pixelsPerMs } = view;
  const spans = data.tracks[track];
  if (mustShowSpans || TITLED.includes(track) || !isDense(spans, pixelsPerMs, data.duration, areEvents(track))) {
    lane.replaceChildren(...overlapping(spans, stretch.start, stretch.end).map((span) => segment(track, span, view)));
    return null;
  }
  const length = columnLength(pixelsPerMs);
  const order = labelsByTime(spans);
  const amountsIn = (extent) => (areEvents(track) ? countsIn : sharesIn)(spans, extent);
  const full = areEvents(track) ? mostEvents(spans, length) : 1;
  const columns = columnsOver(stretch, length, data.duration);
  lane.replaceChildren(...columns.map((extent) => column(extent, amountsIn(extent), order, full, view)));
  return length;
}

export function drawBand(lane, view) {
  const { band, duration } = view.data;
  const columns = columnsOver(view.stretch, columnLength(view.pixelsPerMs, band.step), duration);
  const order = Object.keys(band.counts);
  lane.replaceChildren(...columns.map((extent) => column(extent, posturesIn(band, extent), order, band.most, view)));
}

function mostEvents(spans, length) {
  const counts = [];
  for (const { start } of spans) counts[Math.floor(start / length)] = (counts[Math.floor(start / length)] ?? 0) + 1;
  return Math.max(...Object.values(counts));
}

function block(className, extent, { data, only }) {
  const part = place(element("div", { className }), extent, data.duration);
  part.classList.toggle("skipped", Boolean(only) && !intersect([extent], only).length);
  return part;
}

function column(extent, amounts, order, full, view) {
  const part = block("column", extent, view);
  for (const label of order.filter((key) => amounts.get(key))) {
    const slice = element("i", { className: `label-${label}` });
    slice.style.height = `${(100 * amounts.get(label)) / full}%`;
    part.append(slice);
  }
  return part;
}

function segment(track, span, view) {
  const part = block(`segment label-${span.label}`, span, view);
  part.span = span;
  const letters = ((span.end - span.start) * view.pixelsPerMs) / LETTER_PIXELS;
  part.classList.toggle("corrected", Boolean(span.corrected));
  part.classList.toggle("thin", letters < THIN_LETTERS);
  const { symbol } = view.data.labels[track].find(({ key }) => key === span.label);
  const isTitled = TITLED.includes(track);
  const short = track === "topic" ? String(indexAfter(view.data.tracks.topic, span.start) + 1) : symbol;
  // The start of a title says more than a symbol does.
  if (letters > (isTitled ? TITLE_LETTERS : widthOf(span.name) + 1)) part.append(element("span", {}, span.name));
  else if (letters > short.length + THIN_LETTERS) part.append(element("span", { className: "symbol" }, short));
  return part;
}
