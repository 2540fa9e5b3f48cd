// A tag's key or button marks the moment that is playing. On a form with intervals, it ticks that moment's interval.
import { all, element, on, one, setText } from "../dom.js";
import { clock, stretch } from "../time.js";
import { _ } from "../translation.js";
import { announce, reporting } from "./feedback.js";

// Gives what each key does.
export function connectTags(player, draft) {
  const intervals = draft.interval ? connectIntervals(player, draft) : null;

  async function press(tag) {
    const what = _("{tag} at {time}", { tag: draft.tags[tag], time: clock(player.time) });
    const time = player.time - player.data.first;
    if (intervals) return reporting(what, draft.toggleTick(tag, intervals.current(), time));
    one(`[data-tag="${tag}"]`).animate({ background: ["var(--accent)", "var(--card)"] }, 400);
    if (await reporting(what, draft.add({ tag, start_ms: time }))) announce(_("Marked: {what}", { what }));
  }

  on("click", "[data-tag]", (button) => press(button.dataset.tag));
  const keys = Object.fromEntries(Object.keys(draft.tags).map((tag) => [tag, () => press(tag)]));
  return intervals ? { ...keys, ",": () => intervals.move(-1), ".": () => intervals.move(1) } : keys;
}

// An interval is known by its start on the first recording's clock.
function connectIntervals(player, draft) {
  const { first, duration } = player.data;
  const startAt = (time) => Math.floor((time - first) / draft.interval) * draft.interval;
  const current = () => startAt(player.time);
  const spanOf = (start) => ({
    start: Math.max(0, first + start),
    end: Math.min(duration, first + start + draft.interval),
  });
  const buttons = new Map();
  for (let start = startAt(0); start <= startAt(duration - 1); start += draft.interval) {
    buttons.set(start, element("button", { tabIndex: -1, onclick: () => player.jump(spanOf(start).start) }));
  }
  one(".intervals").append(...buttons.values());
  let shown = null;

  function show() {
    shown = current();
    const coded = new Set(draft.marks.filter(({ tag }) => tag).map(({ start }) => start));
    for (const [start, button] of buttons) {
      const times = stretch(spanOf(start));
      const name = coded.has(start) ? _("{times}, coded", { times }) : times;
      Object.assign(button, { title: name, ariaLabel: name, ariaCurrent: start === shown ? "true" : null });
      button.textContent = coded.has(start) ? "✓" : "";
    }
    for (const button of all("[data-tag]")) {
      button.ariaPressed = String(Boolean(draft.tickAt(button.dataset.tag, shown)));
    }
    setText(one("[data-interval]"), _("Interval: {times}", { times: stretch(spanOf(shown)) }));
  }

  function move(steps) {
    const start = current() + steps * draft.interval;
    if (buttons.has(start)) player.jump(spanOf(start).start);
  }

  on("click", "[data-moves]", (button) => move(Number(button.dataset.moves)));
  player.addEventListener("time", () => current() === shown || show());
  draft.addEventListener("change", show);
  show();
  return { current, move };
}
