// Guards against a double click.

/**
 * A second press of a form's button would cancel the first, or be rejected as out of date.
 * @param {HTMLFormElement} form
 */
function sendOnce(form) {
  /** @type {{at: number, button: HTMLElement | null}} */
  let sent = { at: -Infinity, button: null };
  form.addEventListener("submit", (event) => {
    // Pressing a different button is not a double click, because a form may offer several downloads.
    if (event.timeStamp - sent.at < 2000 && event.submitter === sent.button) event.preventDefault();
    else sent = { at: event.timeStamp, button: event.submitter };
  });
  // Back can restore the page with its state, and the next press must not count as a double click.
  addEventListener("pageshow", () => {
    sent.at = -Infinity;
  });
}

for (const form of document.forms) {
  if (form.method === "post") sendOnce(form);
}
