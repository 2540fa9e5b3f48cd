// The moment being reviewed. It can be moved before the video has loaded, and it emits "time" and "only".
import { spanAt } from "./time.js";

export class Player extends EventTarget {
  time = 0;
  only = null; // the spans that play, or null for everything

  constructor(video, duration) {
    super();
    Object.assign(this, { video, duration });
    video.addEventListener("loadedmetadata", () => this.time && this.seek(this.time));
    video.addEventListener("timeupdate", () => this.#follow());
    video.addEventListener("play", () => this.#followSmoothly());
  }

  load(url) {
    if (!this.video.src) this.video.src = url;
  }

  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.duration - 1);
    if (this.video.readyState) this.video.currentTime = this.time / 1000;
    this.dispatchEvent(new Event("time"));
  }

  // The instructor's own jump outranks "play only these".
  jump(time) {
    if (this.only && !spanAt(this.only, time)) this.playOnly(null);
    this.seek(time);
  }

  play() {
    // A refusal (no video yet, or a pause that came first) leaves the player paused, which is what it shows.
    this.video.play().catch(() => {});
  }

  toggle() {
    if (this.video.paused) this.play();
    else this.video.pause();
  }

  playOnly(spans) {
    this.only = spans;
    this.dispatchEvent(new Event("only"));
    if (!spans) return;
    this.seek(spans[0].start);
    this.play();
  }

  #followSmoothly() {
    this.#follow();
    if (!this.video.paused) requestAnimationFrame(() => this.#followSmoothly());
  }

  #follow() {
    if (!this.video.readyState) return;
    this.time = Math.round(this.video.currentTime * 1000);
    this.dispatchEvent(new Event("time"));
    if (!this.only || this.video.paused || spanAt(this.only, this.time)) return;
    const next = this.only.find((span) => span.start > this.time);
    if (next) return this.seek(next.start);
    this.video.pause();
    this.playOnly(null);
  }
}
