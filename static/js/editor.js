// Correcting spans, by mouse or keyboard. Each change goes to the server as strokes that paint over a stretch.
import { VERBS } from "./corrections.js";
import { on, one, showProblem } from "./dom.js";
import { connectDragging } from "./dragging.js";
import { connectFields } from "./editor_fields.js";
import { clock, parseClock, spanAt } from "./time.js";
import { _ } from "./translation.js";

const SHORTEST_MS = 200;
const ADDED_MS = 10_000;

export function connectEditor(player, selection, timeline, corrections) {
  const form = one(".editor");
  const { data } = player;
  const leaveFields = connectFields(form, data, selection, saveField);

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
      const planned = strokesFor(selection.span) ?? { problem: _("Choose a span first.") };
      if (planned.problem) return showProblem(form, planned.problem);
      return corrections.save(form, planned.strokes, { time: planned.time });
    });
  }

  // What an edge gives up goes to the span that it touched.
  const moveEdge = (edge, to, track = selection.track) => (span) => {
    if (!span) return null;
    const isEnd = edge === "end";
    if (!(to >= 0 && to <= data.duration)) {
      return { problem: _("Give a time from 0:00 to {end}, such as 2:03.5.", { end: clock(data.duration) }) };
    }
    const length = isEnd ? to - span.start : span.end - to;
    if (length < SHORTEST_MS) return { problem: _("A span must end after it starts.") };
    const [from, until] = [to, span[edge]].sort((a, b) => a - b);
    if (from === until) return { problem: _("The edge is there already.") };
    const grows = isEnd ? to > span.end : to < span.start;
    const taker = grows ? span : spanAt(data.tracks[track], isEnd ? span.end : span.start - 1);
    const strokes = [{ ...(taker ? growth(taker, from, until) : stroke(from, until, null)), track }];
    return { strokes, time: isEnd ? span.start : span.end - 1 };
  };

  // The keys stay shortcuts afterwards. In the list of labels, the next one would choose a label by its letter.
  async function add(start, end) {
    const labels = data.labels[selection.track];
    const { key, name } = labels.find((label) => label.key !== spanAt(selection.spans, start)?.label) ?? labels[0];
    leaveFields();
    const isSaved = await change(() => ({ strokes: [stroke(start, Math.min(end, data.duration), key)], time: start }));
    if (!isSaved) return;
    if (selection.track === "topic") corrections.say(_("A topic was added. Press T to give it a title."));
    else corrections.say(_("“{name}” was added. Press R to change its label.", { name }));
  }

  // A topic has only one label, so its title stands in that place.
  function focusFirstField() {
    form.elements[selection.track === "topic" ? "text" : "label"].focus();
  }

  // The fields name their span: a click elsewhere ends the typing, and chooses another before this is sent.
  function saveField(name, value, { track, span }) {
    return change(() => {
      const current = spanAt(data.tracks[track], (span.start + span.end) / 2) ?? span;
      if (name === "start" || name === "end") return moveEdge(name, parseClock(value), track)(current);
      const changed = name === "label" ? { label: value } : { text: value.trim() || null };
      return { strokes: [{ ...stroke(span.start, span.end, current.label), track, ...changed }] };
    });
  }

  const actions = {
    split: () =>
      change(() => {
        const time = player.time;
        const isInside = spanAt(selection.spans, time)?.start < time;
        if (!isInside) return { problem: _("Move the playhead into the span, to where it should be split.") };
        return { strokes: [stroke(time, time, null, "split")], time };
      }),
    merge: () =>
      change((span) => {
        const next = span && selection.spans.find(({ start }) => start >= span.end);
        return span && (next ? moveEdge("end", next.end)(span) : { problem: _("This is the last span.") });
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

  function describeButtons() {
    for (const [verb, texts] of Object.entries(VERBS)) {
      const edit = corrections.next(verb);
      const button = one(`[data-edit=${verb}]`, form);
      button.title = edit ? texts.offer(edit.description) : texts.nothingLeft();
      button.ariaDisabled = String(!edit); // a disabled button would drop the focus
    }
  }

  on("click", "[data-edit]", (button) => actions[button.dataset.edit]());
  one("[data-correct]").addEventListener("click", toggle);
  player.addEventListener("data", describeButtons);
  describeButtons();
  connectDragging(timeline, selection, add, (edge, to) => change(moveEdge(edge, to)));

  const whileCorrecting = {
    escape: toggle,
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
