// A track's make-up: its time in columns of equal length, each with the share that every label has of it.
import { overlapping } from "./time.js";

const COLUMN_SECONDS = [1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 300, 600, 900, 1800];
const COLUMN_PIXELS = 9; // at least
const THIN_PIXELS = 6; // a span narrower than this reads as a stripe
const PIXELS_PER_STRIPE = 30; // stripes closer than this, on average, make a barcode
const PIXELS_PER_MARK = 7; // likewise for events, which are stripes at any zoom

export function columnLength(pixelsPerMs, atLeastMs = 0) {
  const fits = (seconds) => seconds * 1000 >= Math.max(COLUMN_PIXELS / pixelsPerMs, atLeastMs);
  return 1000 * (COLUMN_SECONDS.find(fits) ?? 3600);
}

// Judged on the whole track, so that scrolling never changes how it is drawn.
export function isDense(spans, pixelsPerMs, duration, areEvents) {
  const stripes = spans.filter(({ start, end }) => (end - start) * pixelsPerMs < THIN_PIXELS).length;
  return stripes * (areEvents ? PIXELS_PER_MARK : PIXELS_PER_STRIPE) > duration * pixelsPerMs;
}

// From the rarest. Stacked in this order, what is unusual rises from the foot of each column like a bar.
export function labelsByTime(spans) {
  const totals = sumByLabel(spans, ({ start, end }) => end - start);
  return [...totals.keys()].sort((a, b) => totals.get(a) - totals.get(b));
}

function sumByLabel(spans, amountOf) {
  const totals = new Map();
  for (const span of spans) totals.set(span.label, (totals.get(span.label) ?? 0) + amountOf(span));
  return totals;
}

// Of a column's time. What they leave has no label.
export function sharesIn(spans, { start, end }) {
  const shareOf = (span) => (Math.min(span.end, end) - Math.max(span.start, start)) / (end - start);
  return sumByLabel(overlapping(spans, start, end), shareOf);
}

// Of the events that begin in a column.
export function countsIn(spans, { start, end }) {
  return sumByLabel(overlapping(spans, start, end).filter((span) => span.start >= start), () => 1);
}

// The mean number of students in each posture.
export function posturesIn({ step, counts }, { start, end }) {
  const mean = (steps) => steps.reduce((sum, count) => sum + count, 0) / (steps.length || 1);
  const within = (steps) => steps.slice(Math.floor(start / step), Math.ceil(end / step));
  return new Map(Object.entries(counts).map(([posture, steps]) => [posture, mean(within(steps))]));
}

export function columnsOver({ start, end }, length, duration) {
  const columns = [];
  for (let time = Math.floor(start / length) * length; time < end; time += length) {
    columns.push({ start: time, end: Math.min(time + length, duration) });
  }
  return columns;
}
