// Sends corrections to the server, and undoes and redoes them.
import { one, post, showProblem } from "./dom.js";
import { _ } from "./translation.js";

export const VERBS = {
  undo: {
    nothingLeft: () => _("You have no correction left to undo."),
    offer: (change) => _("Undo (Z): {change}", { change }),
    confirm: (change) => _("From earlier: {change}. Press again to undo it.", { change }),
    done: (change) => _("Undone: {change}.", { change }),
  },
  redo: {
    nothingLeft: () => _("You have no correction left to redo."),
    offer: (change) => _("Redo (Y): {change}", { change }),
    confirm: (change) => _("From earlier: {change}. Press again to redo it.", { change }),
    done: (change) => _("Redone: {change}.", { change }),
  },
};

export class Corrections {
  #queue = Promise.resolve();
  #known = new Set(); // the revisions that this page has made, or has pointed out

  constructor(player, selection, refresh) {
    Object.assign(this, { player, selection, refresh });
  }

  // The revision of the lecture that the page shows.
  get seen() {
    return one("[data-seen]").dataset.seen;
  }

  // One after another, so that each is worked out from what the one before left.
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(reportError);
    return done;
  }

  // Whether the strokes were saved. The server refuses them if their stretch has changed since `seen`.
  async save(form, strokes, { seen = this.seen, time } = {}) {
    this.say("");
    const query = new URLSearchParams({ seen, first_ms: this.player.data.first });
    const isSaved = await this.#send(form, `?${query}`, strokes, time);
    if (isSaved) this.#known.add(this.next("undo")?.revision);
    return isSaved;
  }

  // A correction from an earlier visit or another tab is shown first, and changes only at the second press.
  async toggle(form, verb) {
    this.say("");
    const edit = this.next(verb);
    if (!edit) return showProblem(form, VERBS[verb].nothingLeft());
    if (!this.#known.has(edit.revision)) {
      this.#known.add(edit.revision);
      showProblem(form);
      this.#pointOut(edit);
      return this.say(VERBS[verb].confirm(edit.description));
    }
    if (!(await this.#send(form, `/${verb}?revision=${edit.revision}`))) return;
    this.#pointOut(edit);
    this.say(VERBS[verb].done(edit.description));
  }

  // What an undo or a redo would change: its revision, description, track and time.
  next(verb) {
    return JSON.parse(one("[data-seen]").dataset[verb]);
  }

  async #send(form, path, body, time) {
    const isSaved = Boolean(await post(form, `${location.pathname}/corrections${path}`, body));
    if (isSaved && time !== undefined) this.selection.time = time;
    await this.refresh();
    return isSaved;
  }

  #pointOut({ track, time_ms }) {
    this.player.jump(time_ms);
    this.selection.choose(one(`.lane[data-track=${track}]`) ? track : this.selection.track, time_ms);
  }

  say(message) {
    one("[data-outcome]").textContent = message;
  }
}
