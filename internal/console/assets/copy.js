// Makes the copy buttons work.

/** Browsers allow access to the clipboard only over HTTPS, or on localhost. */
export function showCopyButtons() {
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

showCopyButtons();
document.addEventListener("click", copyOnClick);
