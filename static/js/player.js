// The moment being reviewed, on the lecture's clock. It can be moved before any video has loaded.
// Events: "time", "jump", "only", "view", and "data" when the tracks have changed.
import { covers, spanAt } from "./time.js";

export class Player extends EventTarget {
  time = 0;
  only = null; // the spans that play, or null for everything
  isCovered = true;
  #wantsToPlay = false;

  constructor(video, data) {
    super();
    const { recordings, duration } = data;
    Object.assign(this, { video, data, recordings, duration, recording: recordings[0], preferred: recordings[0] });
    video.addEventListener("loadedmetadata", () => {
      this.seek(this.time);
      if (this.#wantsToPlay) this.play();
    });
    video.addEventListener("timeupdate", () => this.#follow());
    video.addEventListener("play", () => this.#followSmoothly());
    video.addEventListener("ended", () => this.#playOn());
  }

  load(url) {
    if (url === this.video.getAttribute("src")) return;
    this.#wantsToPlay ||= !this.video.paused;
    if (url) this.video.src = url;
    else this.video.removeAttribute("src");
    this.video.load();
  }

  // The view that the instructor asks for, from the nearest moment that it has.
  show(recording) {
    this.preferred = recording;
    this.seek(Math.min(Math.max(this.time, recording.start), recording.end - 1));
  }

  // Goes over to the recording that a track was read from, such as the screen capture for a slide.
  showSourceOf(track) {
    const source = this.recordings.find(({ tracks }) => tracks.includes(track));
    if (source && covers(source, this.time)) this.show(source);
  }

  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.duration - 1);
    const covering = [this.preferred, ...this.recordings].find((recording) => covers(recording, this.time));
    if ((covering ?? this.recording) !== this.recording || Boolean(covering) !== this.isCovered) {
      Object.assign(this, { recording: covering ?? this.recording, isCovered: Boolean(covering) });
      this.dispatchEvent(new Event("view"));
    }
    if (!covering) this.video.pause();
    else if (this.video.readyState) this.video.currentTime = (this.time - covering.start) / 1000;
    this.dispatchEvent(new Event("time"));
  }

  // The instructor's own jump outranks "play only these".
  jump(time) {
    if (this.only && !spanAt(this.only, time)) this.playOnly(null);
    this.seek(time);
    this.dispatchEvent(new Event("jump"));
  }

  play() {
    this.#wantsToPlay = !this.video.readyState;
    // A refusal, such as a pause that came first, leaves the player paused, which is what it shows.
    if (this.video.readyState && this.isCovered) this.video.play().catch(() => {});
  }

  toggle() {
    if (this.video.paused) this.play();
    else this.video.pause();
  }

  // Where the picture stays at the top of a narrow window, this moves nothing.
  reveal() {
    this.video.parentElement.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  playOnly(spans, name) {
    Object.assign(this, { only: spans?.length ? spans : null, onlyName: name });
    this.dispatchEvent(new Event("only"));
    if (!this.only) return;
    this.seek(spans[0].start);
    this.play();
  }

  #playOn() {
    if (!this.recordings.some((recording) => covers(recording, this.recording.end))) return;
    this.seek(this.recording.end);
    this.play();
  }

  #followSmoothly() {
    this.#follow();
    if (!this.video.paused) requestAnimationFrame(() => this.#followSmoothly());
  }

  #follow() {
    if (!this.video.readyState || !this.isCovered) return;
    this.time = this.recording.start + Math.round(this.video.currentTime * 1000);
    this.dispatchEvent(new Event("time"));
    if (!this.only || this.video.paused || spanAt(this.only, this.time)) return;
    const next = this.only.find((span) => span.start > this.time);
    if (next) return this.seek(next.start);
    this.video.pause();
    this.playOnly(null);
  }
}
