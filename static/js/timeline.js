// Any number of tracks on one time axis, with a ruler, zoom and a playhead.
import { all, element, one } from "./dom.js";
import { clock, intersect, spanAt } from "./time.js";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const TICK_PIXELS = 72;
const CLOSEST_VIEW_MS = 20_000;
const LETTER_PIXELS = 7.5;
const TITLE_LETTERS = 6; // the fewest that are worth showing

export class Timeline {
  zoom = 1;
  segments = [];
  wasDragged = false; // the click that ends a drag chooses nothing

  constructor(root, player, selection) {
    Object.assign(this, { data: player.data, player, selection });
    for (const name of ["scroller", "lanes", "ruler", "playhead", "pins"]) this[name] = one(`.${name}`, root);
    this.outline = element("div", { className: "outline" }, element("i"), element("i"));
    ["start", "end"].forEach((edge, index) => (this.outline.children[index].dataset.edge = edge));
    this.#draw();
    this.lanes.addEventListener("pointerdown", () => (this.wasDragged = false));
    this.lanes.addEventListener("click", (event) => this.#click(event));
    player.addEventListener("data", () => this.#draw());
    selection.addEventListener("change", () => this.#outlineChosen());
    this.ruler.addEventListener("pointerdown", (event) => this.ruler.setPointerCapture(event.pointerId));
    this.ruler.addEventListener("pointermove", (event) => event.buttons && player.jump(this.timeAt(event)));
    this.scroller.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
    this.scroller.addEventListener("scroll", () => this.#drawRuler());
    player.addEventListener("time", () => this.#movePlayhead());
    player.addEventListener("only", () => this.#dimSkipped());
    new ResizeObserver(() => this.#fitText()).observe(this.lanes);
  }

  timeAt({ clientX }) {
    const { left, width } = this.lanes.getBoundingClientRect();
    return Math.min(Math.max((clientX - left) / width, 0), 0.99999) * this.data.duration;
  }

  zoomBy(factor, around = this.player.time) {
    const offset = this.#pixels(around) - this.scroller.scrollLeft;
    this.zoom = Math.max(1, Math.min(this.zoom * factor, this.data.duration / CLOSEST_VIEW_MS));
    this.lanes.style.width = `${this.zoom * 100}%`;
    this.scroller.scrollLeft = this.#pixels(around) - offset;
  }

  place(part, start, end) {
    Object.assign(part.style, { left: this.#percent(start), width: this.#percent(end - start) });
    return part;
  }

  // Segments are only drawn. The keys and the inspector serve those who do not see them.
  #draw() {
    this.segments = [];
    for (const lane of all(".lane", this.lanes)) {
      const { track } = lane.dataset;
      const symbols = Object.fromEntries(this.data.labels[track].map(({ key, symbol }) => [key, symbol]));
      const segments = this.data.tracks[track].map((span) => {
        const className = `segment label-${span.label}${span.corrected ? " corrected" : ""}`;
        const part = this.place(element("div", { className }), span.start, span.end);
        return { span, symbol: symbols[span.label], part };
      });
      lane.replaceChildren(...segments.map(({ part }) => part));
      for (const part of [lane, one(`[data-name-of=${track}]`)]) part.classList.toggle("empty", !segments.length);
      this.segments.push(...segments);
    }
    const notes = all("[data-note-at]").map(({ dataset }) => [dataset.noteAt, dataset.noteEnd || dataset.noteAt]);
    this.pins.replaceChildren(...notes.map((times) => this.place(element("i"), ...times)));
    const bandLanes = this.data.band ? 2 : 0; // it is as tall as two
    one(".workspace").style.setProperty("--lanes", all(".lane:not(.empty)", this.lanes).length + bandLanes);
    this.#fitText();
    this.#dimSkipped();
    this.#outlineChosen();
  }

  // A click plays a scene from its start. While correcting, it only chooses the scene and moves the playhead.
  #click(event) {
    if (this.wasDragged) return;
    const { player, selection } = this;
    const [time, track] = [Math.round(this.timeAt(event)), event.target.closest(".lane")?.dataset.track];
    const scene = track && !selection.isHeld && spanAt(this.data.tracks[track], time);
    player.jump(scene ? scene.start : time);
    if (track) selection.choose(track);
    if (scene) player.play();
  }

  #outlineChosen() {
    const { span, track } = this.selection;
    if (span) one(`.lane[data-track=${track}]`).append(this.place(this.outline, span.start, span.end));
    else this.outline.remove();
  }

  #percent(time) {
    return `${(time / this.data.duration) * 100}%`;
  }

  #pixels(time) {
    return (time / this.data.duration) * this.lanes.clientWidth;
  }

  #pinch(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY / 200), this.timeAt(event));
  }

  #fitText() {
    const pixelsPerMs = this.#pixels(1);
    for (const { span, symbol, part } of this.segments) {
      const letters = ((span.end - span.start) * pixelsPerMs) / LETTER_PIXELS;
      part.classList.toggle("thin", letters < 0.6);
      const fitting = [`${symbol} ${span.name}`, symbol].find((text) => text.length + 1 < letters) ?? "";
      // The start of a title says more than a symbol that every topic has.
      part.textContent = span.label !== "topic" ? fitting : letters >= TITLE_LETTERS ? span.name : "";
    }
    this.#drawRuler();
  }

  #drawRuler() {
    const pixelsPerMs = this.#pixels(1);
    const step = 1000 * (TICK_SECONDS.find((seconds) => seconds * 1000 * pixelsPerMs >= TICK_PIXELS) ?? 14_400);
    const { scrollLeft, clientWidth } = this.scroller;
    const end = Math.min((scrollLeft + clientWidth) / pixelsPerMs, this.data.duration - TICK_PIXELS / 2 / pixelsPerMs);
    const ticks = [];
    for (let time = Math.floor(scrollLeft / pixelsPerMs / step) * step; time < end; time += step) {
      const tick = element("span", {}, clock(time));
      tick.style.left = this.#percent(time);
      ticks.push(tick);
    }
    this.ruler.replaceChildren(...ticks);
  }

  // The view follows the playhead, unless the instructor has scrolled away from it while it plays on.
  #movePlayhead() {
    const { time } = this.player;
    const isInView = (moment) => {
      const x = this.#pixels(moment) - this.scroller.scrollLeft;
      return x >= 0 && x <= this.scroller.clientWidth;
    };
    const hasJumped = Math.abs(time - this.shownTime) > 1000;
    if (!isInView(time) && (hasJumped || isInView(this.shownTime))) {
      this.scroller.scrollLeft = this.#pixels(time) - this.scroller.clientWidth / 5;
    }
    this.shownTime = time;
    this.playhead.style.left = this.#percent(time);
  }

  #dimSkipped() {
    const { only } = this.player;
    for (const { span, part } of this.segments) {
      part.classList.toggle("skipped", Boolean(only) && !intersect([span], only).length);
    }
  }
}
