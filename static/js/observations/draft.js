// The observer's draft, and the requests that save it: one at a time, in the order in which they were made.
// A mark's start is on the first recording's clock. Event: "change", when the marks have changed.
import { send } from "../dom.js";

export class Draft extends EventTarget {
  #queue = Promise.resolve();
  #waiting = 0;

  constructor(data) {
    super();
    Object.assign(this, data);
  }

  get isSaving() {
    return this.#waiting > 0;
  }

  whenSaved() {
    return this.#queue;
  }

  // Gives the answer, or throws.
  request(path, fields) {
    this.#waiting += 1;
    const sent = this.#queue.then(async () => {
      const response = await send(this.address + path, new URLSearchParams(fields));
      return response.status === 204 ? null : response.json();
    });
    this.#queue = sent.catch(() => {}).then(() => (this.#waiting -= 1));
    return sent;
  }

  async add(fields) {
    this.#put(await this.request("/marks", fields));
  }

  async change(mark, fields) {
    this.#put(await this.request(`/marks/${mark.id}`, { ...fields, seen: mark.seen }), mark);
  }

  async remove(mark) {
    await this.request(`/marks/${mark.id}/delete`, { seen: mark.seen });
    this.#put(null, mark);
  }

  // It shows at once, so that a second press takes it back, and is undone if it cannot be saved.
  async toggleTick(tag, start, time) {
    const show = (isTicked) => this.#put(isTicked ? { tag, start } : null, this.tickAt(tag, start));
    const isTicked = !this.tickAt(tag, start);
    show(isTicked);
    try {
      await this.request("/ticks", { tag, start_ms: time, is_ticked: isTicked });
    } catch (failure) {
      show(!isTicked);
      throw failure;
    }
  }

  tickAt(tag, start) {
    return this.marks.find((mark) => mark.tag === tag && mark.start === start);
  }

  get moments() {
    return this.marks.filter(({ tag }) => !(this.interval && tag)).sort((one, other) => one.start - other.start);
  }

  #put(mark, replaced) {
    this.marks = [...this.marks.filter((other) => other !== replaced), ...(mark ? [mark] : [])];
    this.dispatchEvent(new Event("change"));
  }
}
