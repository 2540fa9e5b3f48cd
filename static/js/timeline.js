// Any number of tracks on one time axis, with a ruler, zoom and a playhead.
import { all, element, one } from "./dom.js";
import { drawBand, drawLane, place } from "./lanes.js";
import { clock, spanAt } from "./time.js";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const TICK_PIXELS = 72;
const TICK_TEXT_PIXELS = 50;
const CLOSEST_VIEW_MS = 20_000;
const JUMP_MS = 1000; // playing moves the playhead by less at a time

export class Timeline {
  zoom = 1;
  wasDragged = false; // the click that ends a drag chooses nothing
  #columnLengths = {}; // by track; null for one that is drawn span by span
  #drawn = { start: 0, end: 0 }; // only this stretch is in the page, so a long lecture costs no more than a short one
  #size = { width: 1, scrollLeft: 0, clientWidth: 1 }; // kept, as measuring for each frame would lay the page out again
  #inHand = null; // the track being corrected, which is drawn span by span

  constructor(root, player, selection) {
    Object.assign(this, { data: player.data, player, selection });
    for (const name of ["scroller", "lanes", "ruler", "playhead", "pins"]) this[name] = one(`.${name}`, root);
    this.outline = element("div", { className: "outline" }, element("i"), element("i"));
    ["start", "end"].forEach((edge, index) => (this.outline.children[index].dataset.drags = edge));
    this.#draw();
    this.lanes.addEventListener("pointerdown", () => (this.wasDragged = false));
    this.lanes.addEventListener("click", (event) => this.#click(event));
    selection.addEventListener("change", () => this.#showChosen());
    this.ruler.addEventListener("pointerdown", (event) => this.ruler.setPointerCapture(event.pointerId));
    this.ruler.addEventListener("pointermove", (event) => event.buttons && player.jump(this.timeAt(event)));
    this.scroller.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
    this.scroller.addEventListener("scroll", () => this.#followScroll());
    player.addEventListener("time", () => this.#followPlayer());
    for (const type of ["data", "only"]) player.addEventListener(type, () => this.#draw());
    new ResizeObserver(() => {
      if (this.scroller.clientWidth !== this.#size.clientWidth) this.#draw();
    }).observe(this.scroller);
  }

  timeAt({ clientX }) {
    const { left, width } = this.lanes.getBoundingClientRect();
    return Math.min(Math.max((clientX - left) / width, 0), 0.99999) * this.data.duration;
  }

  // The column that holds a moment, if the track is drawn by its make-up.
  columnAt(track, time) {
    const length = this.#columnLengths[track];
    if (!length) return null;
    const start = time - (time % length);
    return { start, end: Math.min(start + length, this.data.duration) };
  }

  zoomBy(factor, around = this.player.time) {
    const offset = this.#pixels(around) - this.scroller.scrollLeft;
    this.zoom = Math.max(1, Math.min(this.zoom * factor, this.data.duration / CLOSEST_VIEW_MS));
    this.lanes.style.width = `${this.zoom * 100}%`;
    this.#measure();
    this.scroller.scrollLeft = this.#pixels(around) - offset;
    this.#draw();
  }

  place(part, start, end) {
    return place(part, { start, end }, this.data.duration);
  }

  #measure() {
    const { scrollLeft, clientWidth } = this.scroller;
    this.#size = { width: this.lanes.clientWidth || 1, scrollLeft, clientWidth };
  }

  // What is in view, with a margin of so many views on either side.
  #stretch(margin) {
    const { width, scrollLeft, clientWidth } = this.#size;
    const timeOf = (pixels) => Math.min(Math.max(pixels / width, 0), 1) * this.data.duration;
    return { start: timeOf(scrollLeft - margin * clientWidth), end: timeOf(scrollLeft + (1 + margin) * clientWidth) };
  }

  // Spans are only drawn. The keys and the inspector serve those who do not see them.
  #draw() {
    this.#measure();
    this.#drawn = this.#stretch(0.5);
    const view = { data: this.data, stretch: this.#drawn, pixelsPerMs: this.#pixels(1), only: this.player.only };
    for (const lane of all(".lane", this.lanes)) {
      this.#columnLengths[lane.dataset.track] = drawLane(lane, view, lane.dataset.track === this.#inHand);
    }
    if (this.data.band && one(".band")) drawBand(one(".band"), view);
    const notes = all("[data-note-at]").map(({ dataset }) => [dataset.noteAt, dataset.noteEnd || dataset.noteAt]);
    this.pins.replaceChildren(...notes.map((times) => this.place(element("i"), ...times)));
    this.#drawRuler();
    this.#outlineChosen();
    this.#placePlayhead();
  }

  #followScroll() {
    this.#measure();
    const { start, end } = this.#stretch(0);
    if (start < this.#drawn.start || end > this.#drawn.end) this.#draw();
  }

  // A click plays a scene or a column from its start. While correcting, it only chooses a span and moves the playhead.
  #click(event) {
    if (this.wasDragged) return;
    const { player, selection } = this;
    const [time, track] = [Math.round(this.timeAt(event)), event.target.closest(".lane")?.dataset.track];
    const scene = track && !selection.isHeld && this.#sceneAt(track, time, event.target);
    player.jump(scene ? scene.start : time);
    if (track === "slide") player.showSourceOf(track);
    if (track) selection.choose(track);
    if (scene) player.play();
  }

  // A brief event is drawn wider than it lasts, so the mark that was hit counts before the time does.
  #sceneAt(track, time, target) {
    return this.columnAt(track, time) ?? target.closest(".segment")?.span ?? spanAt(this.data.tracks[track], time);
  }

  #showChosen() {
    const inHand = this.selection.isHeld ? this.selection.track : null;
    if (inHand === this.#inHand) return this.#outlineChosen();
    this.#inHand = inHand;
    this.#draw();
  }

  #outlineChosen() {
    const { span, track, isHeld } = this.selection;
    if (span && isHeld) one(`.lane[data-track=${track}]`).append(this.place(this.outline, span.start, span.end));
    else this.outline.remove();
  }

  #pixels(time) {
    return (time / this.data.duration) * this.#size.width;
  }

  #pinch(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY / 200), this.timeAt(event));
  }

  #drawRuler() {
    const pixelsPerMs = this.#pixels(1);
    const step = 1000 * (TICK_SECONDS.find((seconds) => seconds * 1000 * pixelsPerMs >= TICK_PIXELS) ?? 14_400);
    const end = Math.min(this.#drawn.end, this.data.duration - TICK_TEXT_PIXELS / pixelsPerMs);
    const ticks = [];
    for (let time = Math.floor(this.#drawn.start / step) * step; time < end; time += step) {
      ticks.push(this.place(element("span", {}, clock(time)), time, time));
    }
    this.ruler.replaceChildren(...ticks);
  }

  // The view follows the playhead, unless the instructor has scrolled away from it while it plays on.
  #followPlayer() {
    const { time } = this.player;
    const { start, end } = this.#stretch(0);
    const isInView = (moment) => moment >= start && moment <= end;
    const hasJumped = Math.abs(time - this.shownTime) > JUMP_MS;
    if (!isInView(time) && (hasJumped || isInView(this.shownTime) || this.shownTime === undefined)) {
      this.scroller.scrollLeft = this.#pixels(time) - this.#size.clientWidth / 5;
      this.#followScroll();
    }
    this.shownTime = time;
    this.#placePlayhead();
  }

  #placePlayhead() {
    this.playhead.style.translate = `${this.#pixels(this.player.time)}px`;
  }
}
