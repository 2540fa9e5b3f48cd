import { _ } from "./translation.js";

export function clock(ms, withTenths = false) {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (count) => String(count).padStart(2, "0");
  const tenths = withTenths ? `.${Math.floor(ms / 100) % 10}` : "";
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}${tenths}`;
}

export const stretch = ({ start, end }) => _("{start} to {end}", { start: clock(start), end: clock(end) });

// NaN for anything but 1:02:03.4, 2:03 or seconds.
export function parseClock(typed) {
  const text = typed.normalize("NFKC"); // an input method may give full-width digits
  if (!/^(\d+:){0,2}\d+([.,]\d*)?$/.test(text.trim())) return NaN;
  return Math.round(1000 * text.replace(",", ".").split(":").reduce((total, part) => 60 * total + Number(part), 0));
}

export const covers = (span, time) => span.start <= time && time < span.end;

// Spans are in order and do not overlap.
export function indexAfter(spans, time) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function spanAt(spans, time) {
  const span = spans[indexAfter(spans, time)];
  return span && covers(span, time) ? span : undefined;
}

export function overlapping(spans, start, end) {
  return spans.slice(indexAfter(spans, start), indexAfter(spans, end) + 1).filter((span) => span.start < end);
}

export function intersect(some, others) {
  return some.flatMap((span) =>
    overlapping(others, span.start, span.end)
      .map((other) => ({ start: Math.max(span.start, other.start), end: Math.min(span.end, other.end) }))
      .filter(({ start, end }) => start < end),
  );
}

// The scenes in which every choice holds: "situation:heads_down,teacher:writing". A number is a cluster.
export function scenesOf(tracks, choices) {
  const chosen = choices.split(",").map((choice) => {
    const [track, value] = choice.split(":");
    return (tracks[track] ?? []).filter((span) => !value || [span.label, String(span.cluster)].includes(value));
  });
  return chosen.reduce(intersect);
}
