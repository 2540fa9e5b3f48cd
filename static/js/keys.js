// The review page's shortcuts, and when a key belongs to something else.
const IME_KEY_CODE = 229; // of any key that an input method takes
const TAKES_LETTERS = "textarea, select, input:not([type=checkbox], [type=range])";
const TAKES_SPACE = "button, summary, [type=checkbox]";

// Enter also confirms kanji, and Escape drops them.
export const isComposing = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

// `arrows` apply only on the timeline and while correcting. Elsewhere they scroll the page.
export function connectKeys(keys, arrows, selection) {
  let isUsingPointer = false;
  addEventListener("pointerdown", () => (isUsingPointer = true), { capture: true });

  // Space presses a button that was reached with Tab. After a click on one, it plays.
  function takesSpace(target) {
    return target.matches("video[controls]") || (!isUsingPointer && target.matches(TAKES_SPACE));
  }

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const pressed = event.key.toLowerCase();
    if (pressed === "tab") isUsingPointer = false;
    const key = pressed === "z" && event.shiftKey ? "y" : pressed;
    const isUndoOrRedo = selection.isHeld && ["z", "y"].includes(key);
    if (((event.ctrlKey || event.metaKey) && !isUndoOrRedo) || event.altKey) return;
    if (document.querySelector("dialog[open]")) return; // even if the focus has dropped out of it
    if (target.closest(TAKES_LETTERS) || (key === " " && takesSpace(target))) return;
    const isOnTimeline = target.closest(".scroller") || (selection.isHeld && !target.matches("input"));
    const act = keys[key] ?? (isOnTimeline && arrows[key]);
    if (!act) return;
    event.preventDefault();
    act();
  });
}
