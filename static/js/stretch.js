// Shows the removed stretches and plays past them, and lets the owner choose a stretch to clip or remove.
import { all, element, on, one, postOnce, showProblem } from "./dom.js";
import { clock, parseClock, spanAt, stretch } from "./time.js";
import { _ } from "./translation.js";

const FIRST_LENGTH_MS = 60_000; // where the playhead is in no span, or in a long one
const LONG_SPAN_MS = 10 * 60_000;
const ROUNDING_MS = 100; // of a time as it is shown

export function connectStretch(player, selection, timeline) {
  showRemoved(player, timeline);
  playPastRemoved(player);
  if (one("#stretch")) connectForm(one("#stretch"), player, selection, timeline);
}

function showRemoved(player, timeline) {
  function draw() {
    for (const band of all(".removed-stretch")) band.remove();
    for (const span of player.data.removed) {
      const ariaLabel = _("Removed: {stretch}", { stretch: stretch(span) });
      const name = element("span", {}, _("Removed"));
      const band = element("div", { className: "removed-stretch", role: "img", ariaLabel }, name);
      one(".lanes").append(timeline.place(band, span.start, span.end));
    }
  }

  draw();
  player.addEventListener("data", draw);
}

export function playPastRemoved(player) {
  player.video.addEventListener("timeupdate", () => {
    const span = !player.video.paused && spanAt(player.data.removed, player.time);
    if (!span) return;
    if (span.end < player.duration) player.seek(span.end + ROUNDING_MS);
    else player.video.pause();
  });
}

function connectForm(form, player, selection, timeline) {
  const { start, end } = form.elements;
  const band = element("div", { className: "chosen-stretch", hidden: true });
  one(".lanes").append(band);

  // The stretch that the fields give, or null.
  function typed() {
    const [from, until] = [start, end].map((field) => parseClock(field.value));
    const toEnd = until > player.duration - ROUNDING_MS ? player.duration : until;
    return from < toEnd ? { start: from, end: toEnd } : null;
  }

  function chosen() {
    const span = typed();
    showProblem(form, span ? "" : _("Give two times within the lecture, such as 12:30 and 14:05, the earlier first."));
    return span;
  }

  function mark() {
    const span = typed();
    band.hidden = form.hidden || !span;
    if (span) timeline.place(band, span.start, span.end);
  }

  function set(field, time) {
    field.value = field.defaultValue = clock(time, true);
    mark();
  }

  on("click", "[data-choose-stretch]", (button) => {
    form.hidden = !form.hidden;
    button.ariaExpanded = String(!form.hidden);
    form.toggleAttribute("data-unsaved", !form.hidden);
    const { span } = selection;
    const isUsable = span && span.end - span.start < LONG_SPAN_MS;
    set(start, isUsable ? span.start : player.time);
    set(end, isUsable ? span.end + ROUNDING_MS - 1 : Math.min(player.time + FIRST_LENGTH_MS, player.duration));
    if (!form.hidden) form.scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("input", mark);
  on("click", "[data-edge]", (button) => set(form.elements[button.dataset.edge], player.time));
  on("click", "[data-play-stretch]", () => chosen() && player.playOnly([typed()], _("Only this stretch")));

  on("click", "[data-removes]", (button) => {
    const span = chosen();
    if (!span) return;
    const edges = { stretch: [span.start, span.end], before: [0, span.start], after: [span.end, player.duration] };
    const [start_ms, end_ms] = edges[button.dataset.removes];
    if (start_ms === end_ms) return showProblem(form, _("There is nothing to trim on that side of the stretch."));
    location.assign(`${location.pathname}/removals?${new URLSearchParams({ start_ms, end_ms })}`);
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const span = chosen();
    if (!span) return;
    const { title, blur } = form.elements;
    const times = { start_ms: span.start, end_ms: span.end, first_ms: player.data.first };
    const fields = { ...times, recording_id: player.recording.id, title: title.value, blur: blur.value };
    const response = await postOnce(form, form.action, new URLSearchParams(fields));
    if (response) location.assign((await response.json()).url);
  });
}
