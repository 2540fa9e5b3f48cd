// The chosen track and its chosen span, and the inspector that says why the span has its label. Event: "change".
// The span follows the playhead, except while it is being corrected.
import { all, one } from "./dom.js";
import { spanAt, stretch } from "./time.js";
import { _ } from "./translation.js";

const RESTART_MS = 2000; // "previous" this soon after a scene began means the one before
const FIRST_CHOICES = ["topic", "situation", "link", "teacher", "slide", "behavior", "speaker"]; // when the page opens

function surenessOf(span) {
  if (span?.corrected) return _("Corrected by a person");
  return span?.isUncertain ? _("Uncertain") : "";
}

// A question's words, with what is known of the pause and the answer.
function aboutQuestion({ text, evidence, wait_ms }) {
  const wait = wait_ms !== undefined && _("Wait: {seconds} s", { seconds: (wait_ms / 1000).toFixed(1) });
  const inferred = evidence === "inferred" && _("Inferred, not heard");
  return [text && _("“{words}”", { words: text }), wait, inferred].filter(Boolean).join(" · ");
}

export class Selection extends EventTarget {
  isHeld = false;

  constructor(player) {
    super();
    this.player = player;
    const { tracks } = player.data;
    this.track = FIRST_CHOICES.find((key) => tracks[key].length) ?? "link";
    player.addEventListener("time", () => {
      if (!this.isHeld && this.span !== spanAt(this.spans, player.time)) this.choose();
    });
    player.addEventListener("data", () => this.choose(this.track, this.isHeld ? this.time : player.time));
  }

  get spans() {
    return this.player.data.tracks[this.track];
  }

  choose(track = this.track, time = this.player.time) {
    Object.assign(this, { track, time });
    this.span = spanAt(this.spans, time);
    this.#describe();
    this.dispatchEvent(new Event("change"));
  }

  step(direction) {
    const { only, time } = this.player;
    const spans = only ?? this.spans;
    const next = spans.find((span) => span.start > time);
    const previous = spans.findLast((span) => span.start < time - RESTART_MS) ?? spans[0];
    const scene = direction > 0 ? next : previous;
    if (!scene) return;
    this.player.jump(scene.start);
    this.choose();
  }

  changeTrack(direction) {
    const shown = all(".lane").filter((lane) => lane.offsetParent).map((lane) => lane.dataset.track);
    this.choose(shown[shown.indexOf(this.track) + direction]);
  }

  #describe() {
    const { span, track } = this;
    const label = this.player.data.labels[track].find(({ key }) => key === span?.label);
    const root = one(".inspector");
    one(".about-span").ariaLive = this.player.video.paused ? "polite" : "off";
    const chip = { className: `chip label-${span?.label}`, textContent: label?.symbol, hidden: !span };
    Object.assign(one(".chip", root), chip);
    const trackName = one(`.lane[data-track=${track}]`).dataset.name;
    one("strong", root).textContent = span?.name ?? _("{track}: no label here", { track: trackName });
    one("[data-extent]", root).textContent = span ? stretch(span) : "";
    const sureness = surenessOf(span);
    Object.assign(one("[data-sureness]", root), { textContent: sureness, hidden: !sureness });
    const question = span && track === "exchange" ? aboutQuestion(span) : "";
    Object.assign(one("[data-question]", root), { textContent: question, hidden: !question });
    one("[data-why]", root).textContent = span?.why ?? label?.meaning ?? "";
  }
}
