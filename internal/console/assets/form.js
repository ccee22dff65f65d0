// Validates the forms that create or edit a link, while the user types.

import { fieldsOf, whileTyping } from "./typing.js";

/** @typedef {Record<string, string | undefined>} Texts */

/**
 * Asks the server to validate a form. The response has the errors by field name, and examples of the resulting redirects.
 * @param {HTMLFormElement} form
 * @param {AbortSignal} [signal]
 * @returns {Promise<{faults: Texts, notes?: Texts}>}
 */
async function check(form, signal) {
  const body = fieldsOf(form);
  body.delete("password");
  const response = await fetch(form.dataset.check ?? "", { method: "POST", body, signal });
  return response.json();
}

/**
 * Shows the examples, and the summary of each section.
 * @param {HTMLFormElement} form
 * @param {Texts} notes
 */
function showNotes(form, notes) {
  for (const place of form.querySelectorAll("[data-note]")) {
    const note = notes[place.getAttribute("data-note") ?? ""] ?? "";
    if (place.textContent !== note) place.textContent = note;
  }
}

/** @param {HTMLFormElement} form */
function checkAsTyped(form) {
  const places = new Map([...form.querySelectorAll("[data-fault]")].map((place) => [place.getAttribute("data-fault") ?? "", place]));
  // Some errors, such as a bad password, are found only on saving. They stay until their field is edited.
  const kept = new Set([...places.keys()].filter((name) => places.get(name)?.textContent));
  const rejected = new Set(kept);
  const sorted = (kept.size > 0 ? check(form) : Promise.resolve({ faults: {} })).then(
    ({ faults }) => Object.keys(faults).forEach((name) => kept.delete(name)),
    () => {},
  );
  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof Element)) return;
    for (const name of [target.id, target.closest("fieldset")?.id ?? ""]) kept.delete(name);
  });
  whileTyping(form, async (signal) => {
    const [{ faults, notes }] = await Promise.all([check(form, signal), sorted]);
    const typed = fieldsOf(form);
    showNotes(form, notes ?? {});
    for (const [name, place] of places) {
      if (kept.has(name)) continue;
      // A field that is still empty is not wrong yet, unless the form was rejected for it.
      const fault = typed.get(name) === "" && !rejected.has(name) ? "" : (faults[name] ?? "");
      if (place.textContent !== fault) {
        place.textContent = fault;
        if (fault !== "") place.closest("details")?.setAttribute("open", "");
      }
      if (name === "") continue;
      form.querySelector(`[name="${name}"]`)?.setAttribute("aria-invalid", String(fault !== ""));
      if (fault === "") form.querySelector(`[data-about="${name}"]`)?.remove();
    }
  });
}

/**
 * After Back, the browser restores the form but clears its password field. This tells the server that a password had been typed.
 * @param {HTMLFormElement} form
 */
function notePassword(form) {
  const [password, pending] = ["password", "passwordPending"].map((name) => form.elements.namedItem(name));
  if (!(password instanceof HTMLInputElement && pending instanceof HTMLInputElement)) return;
  password.addEventListener("input", () => {
    pending.checked = pending.defaultChecked || password.value !== "";
  });
}

for (const form of document.forms) {
  if (form.hasAttribute("data-check")) checkAsTyped(form);
  notePassword(form);
}
