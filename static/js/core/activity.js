// What the page is waiting for. <html data-settled> says that all is fetched and drawn.

/** Fires "change" when `slow` does. */
export const activity = new EventTarget();
/** Requests that have kept the user waiting. @type {Set<import("./api.js").Wait>} */
export const slow = new Set();
let pending = 0;

/**
 * @template T
 * @param {Promise<T>} work
 */
export async function track(work) {
  pending += 1;
  document.documentElement.toggleAttribute("data-settled", false);
  try {
    return await work;
  } finally {
    // A task later, so that work which follows from this is counted first.
    setTimeout(() => document.documentElement.toggleAttribute("data-settled", --pending === 0));
  }
}

export const pause = (/** @type {number} */ milliseconds) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
