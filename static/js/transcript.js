// The transcript, which follows the video, and fixing one of its sentences.
import { element, one, showProblem } from "./dom.js";
import { queryFor } from "./links.js";
import { clock, intersect, spanAt } from "./time.js";
import { _ } from "./translation.js";

const LEAVE_ALONE_MS = 5000; // after the reader has scrolled or tapped
const SHORTEST_TURN_MS = 1200; // of a student, that gets a line even without words
const SHORTEST_OVERLAP_MS = 500; // by which a sentence counts as a turn's words
const NO_WORDS = _("(The words could not be made out.)");
const CHOSEN_MS = 30_000; // after a clicked sentence ends, for which it stays the one to fix

// The sentences, and students' turns whose words were not made out, in order.
function linesOf({ transcript, speaker }) {
  const hasWords = (turn) => intersect([turn], transcript).some(({ start, end }) => end - start > SHORTEST_OVERLAP_MS);
  const turns = speaker.filter(({ label, start, end }) => label === "student" && end - start > SHORTEST_TURN_MS);
  const wordless = turns.filter((turn) => !hasWords(turn)).map((turn) => ({ ...turn, name: null }));
  return [...transcript, ...wordless].sort((a, b) => a.start - b.start);
}

export function connectTranscript(player, corrections) {
  const { data } = player;
  const list = one(".transcript");
  if (!list) return;
  const named = (track, key) => data.labels[track].find((label) => label.key === key);
  let [lines, current, marked, scrolledAt] = [null, null, null, -Infinity];
  let chosenAt = null; // the start of the sentence that the reader went to

  // Explanation is the usual behaviour, so its chip stays empty.
  function behaviourChip(line) {
    const behaviour = spanAt(data.tracks.behavior, (line.start + line.end) / 2);
    if (!behaviour || behaviour.label === "explanation") return element("span", {});
    const { symbol, name } = named("behavior", behaviour.label);
    return element("span", { className: `chip label-${behaviour.label}`, textContent: symbol, title: name });
  }

  function row(line, index) {
    const words = element("span", { className: line.name ? "" : "soft" }, line.name ?? NO_WORDS);
    const isNewSpeaker = line.label !== lines[index - 1]?.label && line.label !== "unknown";
    if (isNewSpeaker) words.prepend(element("b", {}, named("transcript", line.label).name));
    if (line.corrected) words.append(element("i", { className: "tag" }, _("corrected")));
    const time = element("time", {}, clock(line.start));
    const link = element("a", { href: queryFor(line.start, data), tabIndex: -1 }, time, words, behaviourChip(line));
    link.dataset.time = line.start;
    return element("li", { className: `by-${line.label}` }, link);
  }

  function follow() {
    if (list.parentElement.hidden) return;
    if (!lines) {
      lines = linesOf(data.tracks);
      list.replaceChildren(...lines.map(row));
    }
    markTarget();
    const item = list.children[index()];
    if (item === current) return;
    current?.removeAttribute("aria-current");
    (current = item)?.setAttribute("aria-current", "true");
    const mayScroll = performance.now() - scrolledAt > LEAVE_ALONE_MS;
    if (item && mayScroll) list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }

  // The sentence being said, or else the last one.
  function index(time = player.time) {
    return Math.max(0, lines.findLastIndex(({ start }) => start <= time));
  }

  // A click plays on, so the sentence to fix is the one that was clicked, and not the one being said by now.
  function target() {
    if (chosenAt === null) return index();
    const chosen = index(chosenAt);
    const isRecent = index() >= chosen && player.time < lines[chosen]?.end + CHOSEN_MS;
    if (!isRecent) chosenAt = null;
    return isRecent ? chosen : index();
  }

  function markTarget() {
    if (!one("#sentence")) return;
    const item = list.children[target()];
    if (item === marked) return;
    marked?.classList.remove("to-fix");
    (marked = item)?.classList.add("to-fix");
  }

  for (const type of ["wheel", "touchmove", "pointerdown", "click"]) {
    list.addEventListener(type, () => (scrolledAt = performance.now()), { passive: true });
  }
  list.addEventListener("keydown", (event) => {
    const line = lines[index() + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (!line) return;
    event.preventDefault();
    event.stopPropagation();
    player.jump(line.start);
  });
  document.addEventListener("tab", follow);
  player.addEventListener("time", follow);
  player.addEventListener("jump", () => {
    chosenAt = lines?.[index()]?.start === player.time ? player.time : null;
    follow();
  });
  player.addEventListener("data", () => {
    lines = null;
    follow();
  });
  if (one("#sentence")) connectFixing(player, () => lines[target()], corrections);
}

function connectFixing(player, targetLine, corrections) {
  const dialog = one("#sentence");
  const form = one("form", dialog);
  let line, speaker, seen;
  one("[data-fix-sentence]").addEventListener("click", () => {
    player.video.pause();
    line = targetLine();
    if (!line) return;
    seen = corrections.seen;
    showProblem(form);
    one("h2", form).textContent = _("Fix the sentence at {time}", { time: clock(line.start) });
    form.elements.text.value = line.name ?? "";
    form.elements.speaker.value = speaker = line.label === "student" ? "student" : "teacher";
    dialog.showModal();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [text, label] = [form.elements.text.value.trim(), form.elements.speaker.value];
    const where = { start_ms: line.start, end_ms: line.end };
    // Only what changed is sent, so that a colleague's fix to the other half stands.
    const strokes = [];
    if (text !== (line.name ?? "")) {
      const isNewSentence = text && !line.name;
      strokes.push({ track: "transcript", ...where, text: text || null, label: isNewSentence ? label : null });
    }
    if (label !== speaker) strokes.push({ track: "speaker", ...where, label });
    const isSaved = !strokes.length || (await corrections.inTurn(() => corrections.save(form, strokes, { seen })));
    if (isSaved) return dialog.close();
    if (seen === corrections.seen) return;
    // The dialog hides the transcript, so it shows what a second Save would replace.
    seen = corrections.seen;
    const now = spanAt(player.data.tracks.transcript, (line.start + line.end) / 2);
    const news = now ? _("It now reads “{words}”", { words: now.name }) : _("It now has no words.");
    one("[data-problem]", form).append(" ", news);
  });
}
