// Notes: writing one, the lists of moments and of each prompt's evidence, and the dialog that changes one.
import { all, element, on, one, setText, showProblem } from "../dom.js";
import { isComposing } from "../keys.js";
import { clock } from "../time.js";
import { _ } from "../translation.js";
import { announce, reporting } from "./feedback.js";

const fieldsOf = (form) => Object.fromEntries(new FormData(form));

export function connectMoments(player, draft) {
  const timeOf = (mark) => Math.max(0, player.data.first + mark.start);
  const edit = connectDialog(draft, timeOf);

  function row(mark, namesPrompt) {
    const time = clock(timeOf(mark));
    const play = () => {
      player.jump(timeOf(mark));
      player.play();
    };
    const isTied = namesPrompt && mark.prompt !== null;
    const details = [draft.tags[mark.tag], isTied && _("Evidence for prompt {number}", { number: mark.prompt + 1 })];
    const words = element("span", {}, mark.text, element("small", {}, details.filter(Boolean).join(" · ")));
    const change = { type: "button", className: "quiet", ariaLabel: _("Edit the moment at {time}", { time }) };
    return element(
      "li",
      {},
      element("button", { type: "button", className: "time", onclick: play }, time),
      words,
      element("button", { ...change, onclick: () => edit(mark) }, _("Edit")),
    );
  }

  function show() {
    const { moments } = draft;
    const list = one("[data-moments]");
    list.replaceChildren(...moments.map((mark) => row(mark, true)));
    const latest = list.children[moments.indexOf(draft.marks.at(-1))];
    if (latest) list.scrollTop = latest.offsetTop - list.clientHeight / 2;
    for (const evidence of all("[data-evidence]")) {
      const tied = moments.filter(({ prompt }) => prompt === Number(evidence.dataset.evidence));
      evidence.replaceChildren(...tied.map((mark) => row(mark, false)));
    }
  }

  on("click", "[data-ties]", (button) => {
    const fields = { prompt: button.form.dataset.prompt, start_ms: player.time - player.data.first };
    reporting(_("Note at {time}", { time: clock(player.time) }), draft.add(fields));
  });
  draft.addEventListener("change", show);
  show();
  connectNoteForm(player, draft);
}

// Typing pauses the video. Enter saves the note and plays on.
function connectNoteForm(player, draft) {
  const form = one("#note");
  const { text } = form.elements;
  let [time, wasPlaying] = [0, false];
  const heading = () => _("Note at {time}", { time: clock(time) });

  function follow() {
    if (!text.value) time = player.time;
    setText(one("[data-note-time]"), heading());
  }

  function playOn() {
    text.blur(); // so that the keys mark tags again
    if (wasPlaying) player.play();
    wasPlaying = false;
  }

  text.addEventListener("beforeinput", () => {
    wasPlaying ||= !player.video.paused;
    player.video.pause();
  });
  text.addEventListener("keydown", (event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") playOn();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (text.value.trim()) form.requestSubmit();
    else playOn();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (text.readOnly) return;
    const what = heading();
    const saving = draft.add({ ...fieldsOf(form), start_ms: time - player.data.first });
    text.readOnly = true;
    playOn();
    const isSaved = await reporting(what, saving);
    text.readOnly = false;
    if (!isSaved) return;
    form.reset();
    follow();
    announce(_("Saved: {what}", { what }));
  });
  player.addEventListener("time", follow);
}

// Gives the function that opens it for a mark.
function connectDialog(draft, timeOf) {
  const dialog = one("#moment");
  const form = one("form", dialog);
  let mark = null;

  function closeAfter(saving) {
    saving.then(() => dialog.close()).catch((failure) => showProblem(form, failure.message));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    closeAfter(draft.change(mark, fieldsOf(form)));
  });
  on("click", "[data-deletes]", () => closeAfter(draft.remove(mark)));
  return (chosen) => {
    mark = chosen;
    const [tag, time] = [draft.tags[mark.tag], clock(timeOf(mark))];
    one("h2", form).textContent = tag ? _("{tag} at {time}", { tag, time }) : _("Note at {time}", { time });
    form.elements.text.value = mark.text;
    if (form.elements.prompt) form.elements.prompt.value = mark.prompt ?? "";
    showProblem(form);
    dialog.showModal();
  };
}
