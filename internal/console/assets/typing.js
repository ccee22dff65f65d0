// Helpers for forms that ask the server while someone types.

/** How long typing must pause before the server is asked, in milliseconds. */
const pause = 120;

/**
 * Runs a task after each pause in a form's input, and aborts the previous run.
 * @param {HTMLFormElement} form
 * @param {(signal: AbortSignal) => Promise<void>} task
 */
export function whileTyping(form, task) {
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
export function fieldsOf(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}
