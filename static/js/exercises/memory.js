// A student's answers, kept until the tab is closed so that a reload loses nothing.
// A sandboxed frame has no storage, and there they are not kept.

/** @param {string} place @returns {string[]} */
export function recall(place) {
  try {
    return JSON.parse(sessionStorage.getItem(`exercise ${place}`) ?? "[]");
  } catch {
    return [];
  }
}

/** @param {string} place @param {string[]} values */
export function remember(place, values) {
  try {
    sessionStorage.setItem(`exercise ${place}`, JSON.stringify(values));
  } catch {
    // The answer is still on the page.
  }
}
