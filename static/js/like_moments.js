// Answers the offer to apply a correction to like moments, and undoes what one has changed, without a reload.
import { on, one, postOnce, showProblem } from "./dom.js";

const panel = one(".like-moments");

on("submit", ".like-moments form", async (form, event) => {
  event.preventDefault();
  const url = event.submitter?.getAttribute("formaction") ?? form.action;
  await postOnce(panel, url, new URLSearchParams(new FormData(form)));
  panel.focus({ preventScroll: true }); // the button is about to go
  document.dispatchEvent(new Event("changed"));
});

// A refusal is of the state that the page showed then.
document.addEventListener("change", () => showProblem(panel));

// An offer appears below the editor, which may be at the window's edge.
let shownOffer;
new MutationObserver(() => {
  const offer = one(".like-offer", panel);
  const id = offer?.elements.offer_id.value;
  if (offer && id !== shownOffer) offer.scrollIntoView({ block: "nearest" });
  shownOffer = id;
}).observe(one("[data-part]", panel), { childList: true });
