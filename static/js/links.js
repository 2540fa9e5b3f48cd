// Addresses of moments. ?t=90.5 is a moment and &until=120 an end, in seconds on the lecture's clock. That clock shifts
// when an earlier recording is added, so &first= says when the first recording began as the link was made.

export const queryFor = (time, data) => `?t=${Math.floor(time) / 1000}&first=${data.first / 1000}`;

// The time that a query gives under `name`, on today's clock, or null.
export function timeIn(query, name, data) {
  const read = (key) => Math.round(1000 * Number.parseFloat(query.get(key)));
  if (!Number.isFinite(read(name))) return null;
  const shift = Number.isFinite(read("first")) ? data.first - read("first") : 0;
  return read(name) + shift;
}
