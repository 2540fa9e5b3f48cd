// Tells the observer what has been saved, and what has not.
import { element, one } from "../dom.js";
import { _ } from "../translation.js";

export const announce = (message) => (one("[data-announces]").textContent = message);

// Each failure stays until it is dismissed: someone who is watching the video may press several keys before looking.
export async function reporting(what, saving) {
  try {
    await saving;
    return true;
  } catch (failure) {
    const text = element("span", {}, _("Not saved: {what}. {reason}", { what, reason: failure.message }));
    const notice = element("p", { className: "notice problem spread", role: "alert" }, text);
    notice.append(element("button", { onclick: () => notice.remove() }, _("Close")));
    one("#failures").append(notice);
    return false;
  }
}
