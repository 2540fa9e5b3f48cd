// Correcting spans, by mouse or keyboard. Each change goes to the server as strokes that paint over a stretch.
import { element, on, one, showProblem } from "./dom.js";
import { clock, parseClock, spanAt } from "./time.js";

const SHORTEST_MS = 200;
const ADDED_MS = 10_000;
const DRAG_PIXELS = 6;
const TYPING_MS = 350; // arrow keys and letters pass through several labels on the way to one
const WORDS = { topic: "Title", exchange: "Question" }; // what the text of a track's spans is called

export function connectEditor(player, selection, timeline, corrections) {
  const form = one(".editor");
  const { data } = player;
  let typing;

  function stroke(start, end, label, action = "paint") {
    return { track: selection.track, start_ms: Math.round(start), end_ms: Math.round(end), label, action };
  }

  // The anchor says which span grows: its neighbours may have the same label.
  function growth(span, start, end) {
    const anchor_ms = Math.floor((span.start + span.end) / 2);
    return { ...stroke(start, end, span.label, "grow"), anchor_ms };
  }

  function change(strokesFor) {
    return corrections.inTurn(() => {
      const planned = strokesFor(selection.span) ?? { problem: "Choose a span first." };
      if (planned.problem) return showProblem(form, planned.problem);
      return corrections.save(form, planned.strokes, { time: planned.time });
    });
  }

  // What an edge gives up goes to the span that it touched.
  const moveEdge = (edge, to) => (span) => {
    if (!span) return null;
    const isEnd = edge === "end";
    if (!(to >= 0 && to <= data.duration)) {
      return { problem: `Give a time from 0:00 to ${clock(data.duration)}, such as 2:03.5.` };
    }
    if ((isEnd ? to - span.start : span.end - to) < SHORTEST_MS) return { problem: "A span must end after it starts." };
    const [from, until] = [to, span[edge]].sort((a, b) => a - b);
    if (from === until) return { problem: "The edge is there already." };
    const grows = isEnd ? to > span.end : to < span.start;
    const taker = grows ? span : spanAt(selection.spans, isEnd ? span.end : span.start - 1);
    const strokes = [taker ? growth(taker, from, until) : stroke(from, until, null)];
    return { strokes, time: isEnd ? span.start : span.end - 1 };
  };

  async function add(start, end) {
    const labels = data.labels[selection.track];
    const label = (labels.find(({ key }) => key !== spanAt(selection.spans, start)?.label) ?? labels[0]).key;
    await change(() => ({ strokes: [stroke(start, Math.min(end, data.duration), label)], time: start }));
    focusFirstField();
  }

  // A topic has only one label, so its title stands in that place.
  function focusFirstField() {
    form.elements[selection.track === "topic" ? "text" : "label"].focus();
  }

  // The span is named now: a click elsewhere ends the typing, and chooses another before this is sent.
  function reword(words) {
    const { span } = selection;
    const strokes = [{ ...stroke(span.start, span.end, span.label), text: words.trim() || null }];
    return change(() => ({ strokes }));
  }

  const actions = {
    split: () =>
      change(() => {
        const time = player.time;
        const isInside = spanAt(selection.spans, time)?.start < time;
        if (!isInside) return { problem: "Move the playhead into the span, to where it should be split." };
        return { strokes: [stroke(time, time, null, "split")], time };
      }),
    merge: () =>
      change((span) => {
        const next = span && selection.spans.find(({ start }) => start >= span.end);
        return span && (next ? moveEdge("end", next.end)(span) : { problem: "This is the last span." });
      }),
    add: () => add(player.time, player.time + ADDED_MS),
    clear: () => change((span) => span && { strokes: [stroke(span.start, span.end, null)] }),
    undo: () => corrections.inTurn(() => corrections.toggle(form, "undo")),
    redo: () => corrections.inTurn(() => corrections.toggle(form, "redo")),
  };

  function toggle() {
    selection.isHeld = form.hidden;
    form.hidden = !selection.isHeld;
    one("[data-correct]").ariaPressed = String(selection.isHeld);
    one(".workspace").classList.toggle("correcting", selection.isHeld);
    selection.choose();
    form.scrollIntoView({ block: "nearest" });
  }

  function fill() {
    if (form.hidden) return;
    const { span, track } = selection;
    const { label, text, start, end } = form.elements;
    label.replaceChildren(...data.labels[track].map(({ key, name }) => new Option(name, key)));
    label.value = span?.label ?? "";
    for (const field of [start, end]) field.value = span ? clock(span[field.name], true) : "";
    label.parentElement.hidden = data.labels[track].length === 1;
    text.parentElement.hidden = !WORDS[track];
    one("[data-words-name]").textContent = WORDS[track] ?? "";
    // A refresh, as after a recoding, must not wipe what is being typed.
    const place = `${track} ${span?.start}`;
    if (text !== document.activeElement || text.dataset.place !== place) text.value = span?.text ?? "";
    text.dataset.place = place;
    for (const field of [label, text, start, end]) field.disabled = !span;
  }

  function describeButtons() {
    for (const [verb, name, key] of [["undo", "Undo", "Z"], ["redo", "Redo", "Y"]]) {
      const edit = corrections.next(verb);
      const button = one(`[data-edit=${verb}]`, form);
      button.title = edit ? `${name} (${key}): ${edit.description}` : `Nothing to ${verb}`;
      button.ariaDisabled = String(!edit); // a disabled button would drop the focus
    }
  }

  form.addEventListener("change", ({ target: { name, value } }) => {
    if (name === "text") return reword(value);
    if (name !== "label") return change(moveEdge(name, parseClock(value)));
    const { span } = selection;
    const strokes = [stroke(span.start, span.end, value)];
    clearTimeout(typing?.span === span ? typing.timer : null);
    typing = { span, timer: setTimeout(() => change(() => ({ strokes })), TYPING_MS) };
  });
  form.addEventListener("keydown", ({ key, target }) => {
    if (["Enter", "Escape"].includes(key) && target.name) one(".scroller").focus();
  });
  on("click", "[data-edit]", (button) => actions[button.dataset.edit]());
  one("[data-correct]").addEventListener("click", toggle);
  selection.addEventListener("change", fill);
  player.addEventListener("data", describeButtons);
  describeButtons();
  connectDragging(timeline, selection, add, (edge, to) => change(moveEdge(edge, to)));

  const whileCorrecting = {
    r: focusFirstField,
    t: () => form.elements.text.focus(),
    "[": () => change(moveEdge("start", player.time)),
    "]": () => change(moveEdge("end", player.time)),
    ...{ s: actions.split, m: actions.merge, a: actions.add, x: actions.clear, z: actions.undo, y: actions.redo },
  };
  const keys = { e: toggle };
  for (const [key, act] of Object.entries(whileCorrecting)) keys[key] = () => form.hidden || act();
  return keys;
}

function connectDragging(timeline, selection, add, moveEdge) {
  timeline.lanes.addEventListener("pointerdown", (down) => {
    const lane = down.target.closest(".lane");
    const { edge } = down.target.dataset;
    // A finger on a track scrolls it.
    if (!selection.isHeld || !lane || down.button || (down.pointerType === "touch" && !edge)) return;
    const fixed = edge ? selection.span[edge === "end" ? "start" : "end"] : timeline.timeAt(down);
    const ghost = element("div", { className: "ghost" });
    const dragging = new AbortController();
    const { signal } = dragging;
    const extent = (event) => [fixed, timeline.timeAt(event)].sort((a, b) => a - b);
    const move = (event) => {
      if (!ghost.isConnected && Math.abs(event.clientX - down.clientX) < DRAG_PIXELS) return;
      lane.append(timeline.place(ghost, ...extent(event)));
      lane.setPointerCapture(event.pointerId);
    };
    const finish = (event) => {
      dragging.abort();
      if (!ghost.isConnected) return;
      ghost.remove();
      if (event.type === "pointercancel") return;
      timeline.wasDragged = true;
      if (edge) return moveEdge(edge, Math.round(timeline.timeAt(event)));
      selection.choose(lane.dataset.track);
      add(...extent(event).map(Math.round));
    };
    addEventListener("pointermove", move, { signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, finish, { signal });
  });
}
