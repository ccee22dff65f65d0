// Every page works without this script. It adds search and checks as you type, copy buttons and keys.

/** How long typing must pause before the server is asked, in milliseconds. */
const pause = 120;

/**
 * Runs a task after each pause in a form's input, and calls off the run before.
 * @param {HTMLFormElement} form
 * @param {(signal: AbortSignal) => Promise<void>} task
 */
function whileTyping(form, task) {
  let timer = 0;
  let running = new AbortController();
  form.addEventListener("input", () => {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    clearTimeout(timer);
    // After a failure the form can still be sent, and the page then says what is wrong.
    timer = setTimeout(() => task(signal).catch(() => {}), pause);
  });
}

/**
 * @param {HTMLFormElement} form
 * @returns {URLSearchParams}
 */
function fieldsOf(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/** @param {HTMLFormElement} form */
function searchAsTyped(form) {
  form.querySelector("[data-without-script]")?.setAttribute("hidden", "");
  whileTyping(form, async (signal) => {
    const address = `/?${new URLSearchParams([...fieldsOf(form)].filter(([, value]) => value !== ""))}`;
    const response = await fetch(address, { signal });
    if (!response.ok) {
      location.assign(address); // That signs in again, or shows why not.
      return;
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const id of ["total", "results"]) {
      document.getElementById(id)?.replaceChildren(...(page.getElementById(id)?.childNodes ?? []));
    }
    showCopyButtons();
    history.replaceState(null, "", address);
  });
}

/** @param {HTMLFormElement} form */
function checkAsTyped(form) {
  whileTyping(form, async (signal) => {
    const body = fieldsOf(form);
    body.delete("password");
    const response = await fetch(form.dataset.check ?? "", { method: "POST", body, signal });
    /** @type {Record<string, string | undefined>} */
    const faults = await response.json();
    for (const place of form.querySelectorAll("[data-fault]")) {
      const name = place.getAttribute("data-fault") ?? "";
      // A field that is still empty is not wrong yet.
      const fault = body.get(name) === "" ? "" : (faults[name] ?? "");
      if (place.textContent !== fault) place.textContent = fault;
      if (name !== "") form.querySelector(`[name="${name}"]`)?.setAttribute("aria-invalid", String(fault !== ""));
    }
  });
}

/** Browsers let a page copy only over https, or from this machine. */
function showCopyButtons() {
  if (!isSecureContext) return;
  for (const button of document.querySelectorAll("[data-copy]")) button.removeAttribute("hidden");
}

/** @param {MouseEvent} event */
async function copyOnClick({ target }) {
  const button = target instanceof Element && target.closest("[data-copy]");
  if (!button || !button.firstChild || button.hasAttribute("data-copied")) return;
  await navigator.clipboard.writeText(button.getAttribute("data-copy") ?? "");
  const label = button.firstChild;
  const text = label.textContent;
  button.setAttribute("aria-live", "polite");
  button.toggleAttribute("data-copied", true);
  label.textContent = "Copied";
  setTimeout(() => {
    label.textContent = text;
    button.toggleAttribute("data-copied", false);
  }, 1500);
}

/**
 * The slash goes to the search, and from there the arrows go through its results.
 * @param {KeyboardEvent} event
 */
function moveByKey(event) {
  /** @type {HTMLElement[]} */
  const stops = Array.from(document.querySelectorAll("[data-search] [name=q], #results a.name"));
  const focused = document.activeElement;
  const at = stops.findIndex((stop) => stop === focused);
  let next;
  if (event.key === "/" && !focused?.matches("input, textarea, select")) next = stops[0];
  if (event.key === "ArrowDown" && at >= 0) next = stops[at + 1];
  if (event.key === "ArrowUp" && at >= 0) next = stops[at - 1];
  if (!next || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  next.focus();
}

/**
 * A second press of a form's button would make a second link, or be refused as out of date.
 * @param {HTMLFormElement} form
 */
function sendOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 2000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

for (const form of document.forms) {
  if (form.hasAttribute("data-search")) searchAsTyped(form);
  if (form.hasAttribute("data-check")) checkAsTyped(form);
  if (form.method === "post") sendOnce(form);
}
showCopyButtons();
document.addEventListener("click", copyOnClick);
document.addEventListener("keydown", moveByKey);
/** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid=true]"))?.focus();
