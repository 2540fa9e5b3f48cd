// Any number of tracks on one time axis, with a ruler, zoom and a playhead.
import { clock } from "./time.js";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const TICK_PIXELS = 72;
const CLOSEST_VIEW_MS = 20_000;
const LETTER_PIXELS = 7.5;

export class Timeline {
  zoom = 1;
  segments = [];

  constructor(root, data, player) {
    Object.assign(this, { data, player });
    for (const name of ["scroller", "lanes", "ruler", "playhead"]) this[name] = root.querySelector(`.${name}`);
    for (const lane of root.querySelectorAll(".lane")) {
      for (const span of data.tracks[lane.dataset.track]) lane.append(this.#segment(span));
    }
    this.lanes.addEventListener("click", (event) => event.target.closest(".segment") || player.jump(this.timeAt(event)));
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

  #segment(span) {
    const button = document.createElement("button");
    button.className = `segment label-${span.label}`;
    button.tabIndex = -1; // N and P step through scenes; hundreds of tab stops would be a trap
    button.ariaLabel = `${span.name}, ${clock(span.start)} to ${clock(span.end)}`;
    button.style.left = this.#percent(span.start);
    button.style.width = this.#percent(span.end - span.start);
    button.addEventListener("click", () => {
      this.player.jump(span.start);
      this.player.play();
    });
    this.segments.push({ span, button });
    return button;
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
    for (const { span, button } of this.segments) {
      const letters = ((span.end - span.start) * pixelsPerMs) / LETTER_PIXELS;
      button.classList.toggle("thin", letters < 0.6);
      const symbol = this.data.symbols[span.label] ?? "";
      button.textContent = [`${symbol} ${span.name}`, symbol].find((text) => text.length + 1 < letters) ?? "";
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
      const tick = Object.assign(document.createElement("span"), { textContent: clock(time) });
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
    for (const { span, button } of this.segments) {
      const plays = !only || only.some((other) => other.start < span.end && span.start < other.end);
      button.classList.toggle("skipped", !plays);
    }
  }
}
