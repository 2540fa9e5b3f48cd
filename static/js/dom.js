import { _ } from "./translation.js";

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// It touches the page only when the text changes, so it can run for every frame, and a live region is read out once.
export function setText(part, text) {
  if (part.textContent !== text) part.textContent = text;
}

// Also for elements that arrive later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export function showProblem(form, message = "") {
  Object.assign(one("[data-problem]", form), { textContent: message, hidden: !message });
}

export const csrfHeader = () => ({ "X-CSRF-Token": one("[name=csrf-token]").content });

// Lectern's own sentence about an error. A proxy's answer has none.
export function detailOf(body) {
  try {
    return JSON.parse(body).detail;
  } catch {
    return undefined;
  }
}

// A request that did not succeed. Unless Lectern itself answered, it may have been carried out all the same.
class Failure extends Error {
  constructor(status, detail) {
    const isUnknown = !detail && (!status || status >= 500);
    const unknown = _("No answer came from the server, so this may or may not have been saved. Check, then try again.");
    const refused =
      status === 413
        ? _("That is too large for the server.")
        : _("The server refused that (error {status}).", { status });
    super(detail ?? (isUnknown ? unknown : refused));
    Object.assign(this, { status, isUnknown });
  }
}

let requestsUnderWay = 0;
export const isSaving = () => requestsUnderWay > 0;

// Posts, and gives the response or throws a Failure. A plain object or an array goes as JSON.
export async function send(url, body) {
  const isJson = Array.isArray(body) || body?.constructor === Object;
  const headers = { ...csrfHeader(), ...(isJson && { "Content-Type": "application/json" }) };
  const request = { method: "POST", headers, body: isJson ? JSON.stringify(body) : body };
  requestsUnderWay += 1;
  const response = await fetch(url, request).catch(() => null);
  requestsUnderWay -= 1;
  if (response?.ok) return response;
  throw new Failure(response?.status, detailOf(await response?.text().catch(() => "")));
}

// The response, or null once the reason has been shown in the form.
export async function post(form, url, body) {
  try {
    const response = await send(url, body);
    showProblem(form);
    return response;
  } catch (failure) {
    showProblem(form, failure.message);
    return null;
  }
}

// As `post`, but a second click while the first is under way sends nothing, and gives null.
export async function postOnce(form, url, body) {
  if (form.ariaBusy) return null;
  form.ariaBusy = "true";
  const response = await post(form, url, body);
  form.ariaBusy = null;
  return response;
}

export const postFile = (form, url, file) => post(form, `${url}?${new URLSearchParams({ filename: file.name })}`, file);
