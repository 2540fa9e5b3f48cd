// Answers to the form's prompts, which are saved in each pause in the typing.
import { all, one, showProblem } from "../dom.js";
import { _ } from "../translation.js";

const PAUSE_MS = 800;

export function connectAnswers(draft) {
  const answers = all("[data-prompt]").map((form) => connectAnswer(form, draft));
  return {
    save: () => Promise.all(answers.map((answer) => answer.save())),
    areSaved: () => answers.every((answer) => answer.isSaved()),
  };
}

function connectAnswer(form, draft) {
  const { text, seen } = form.elements;
  const status = one("[role=status]", form);
  let [saved, timer, saving] = [text.value, null, Promise.resolve()];
  const isSaved = () => text.value === saved;

  async function send() {
    if (isSaved()) return;
    const fields = { prompt: form.dataset.prompt, text: text.value, seen: seen.value };
    try {
      seen.value = (await draft.request("/answers", fields)).seen;
      saved = fields.text;
      showProblem(form);
      status.textContent = isSaved() ? _("Saved") : "";
    } catch (failure) {
      showProblem(form, failure.message);
    }
  }

  // Each waits for the one before, whose answer it needs as `seen`.
  function save() {
    clearTimeout(timer);
    saving = saving.then(send);
    return saving;
  }

  text.addEventListener("input", () => {
    status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  text.addEventListener("blur", save);
  return { save, isSaved };
}
