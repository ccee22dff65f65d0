// Adds live search, row selection and keyboard shortcuts to the list of links.

import { showCopyButtons } from "./copy.js";
import { fieldsOf, whileTyping } from "./typing.js";

/** @param {HTMLFormElement} form */
function searchAsTyped(form) {
  form.querySelector("[data-without-script]")?.setAttribute("hidden", "");
  form.addEventListener("change", followDomainFilter);
  whileTyping(form, async (signal) => {
    const address = `/?${new URLSearchParams([...fieldsOf(form)].filter(([, value]) => value !== ""))}`;
    const response = await fetch(address, { signal });
    if (!response.ok) {
      location.assign(address); // Loading the page signs the user in again, or shows the error.
      return;
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const id of ["total", "export", "results"]) {
      document.getElementById(id)?.replaceChildren(...(page.getElementById(id)?.childNodes ?? []));
    }
    showCopyButtons();
    showPageCheckbox();
    history.replaceState(null, "", address);
  });
}

/**
 * The list's domain filter changes without a page load, so the form above the list has to be switched to the same domain.
 * @param {Event} event
 */
function followDomainFilter({ target }) {
  const choice = document.querySelector(".quick select[name=domain]");
  if (!(target instanceof HTMLSelectElement && choice instanceof HTMLSelectElement) || target.name !== "domain") return;
  if ([...choice.options].some(({ value }) => value === target.value)) choice.value = target.value;
}

function showPageCheckbox() {
  document.querySelector("[data-select-page]")?.removeAttribute("hidden");
}

/**
 * Keeps the checkboxes for all links, for this page and for each row in step.
 * @param {Event} event
 */
function followSelection({ target }) {
  const [all, page] = ["[name=all]", "[data-select-page]"].map((selector) => document.querySelector(`#results ${selector}`));
  if (!(target instanceof HTMLInputElement && all instanceof HTMLInputElement && page instanceof HTMLInputElement) || target.form !== all.form) return;
  /** @type {HTMLInputElement[]} */
  const rows = Array.from(document.querySelectorAll("#results [name=link]"));
  if (target === all || target === page) {
    for (const row of rows) row.checked = target.checked;
  }
  const ticked = rows.filter((row) => row.checked).length;
  if (target !== all) all.checked = false;
  page.checked = ticked > 0 && ticked === rows.length;
  page.indeterminate = ticked > 0 && ticked < rows.length;
}

/**
 * The / key focuses the search box, and the arrow keys then move through its results.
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

for (const form of document.forms) {
  if (form.hasAttribute("data-search")) searchAsTyped(form);
}
showPageCheckbox();
document.addEventListener("change", followSelection);
document.addEventListener("keydown", moveByKey);
