import { readLink } from "./link.js";

/** Writes links to the address bar. A whole drag makes one step of Back. */
export function createHistory() {
  let inGesture = false;
  let timer = 0;
  /** @type {URLSearchParams | null} */
  let waiting = null;

  /** @param {"pushState" | "replaceState"} how @param {URLSearchParams} link */
  function write(how, link) {
    try {
      history[how](null, "", link.size ? `?${link}` : location.pathname);
    } catch {
      // A sandboxed frame has no address to keep.
    }
  }
  function flush() {
    if (waiting) write("replaceState", waiting);
    forget();
  }
  function forget() {
    clearTimeout(timer);
    timer = 0;
    waiting = null;
  }
  addEventListener("popstate", () => {
    forget();
    inGesture = false;
  });

  return (/** @type {URLSearchParams} */ link, /** @type {boolean} */ live) => {
    if (inGesture) {
      waiting = link;
      // Browsers ration history calls.
      if (live) timer ||= setTimeout(flush, 350);
      else flush();
    } else if (`${link}` !== `${readLink()}`) write("pushState", link);
    else return;
    inGesture = live;
  };
}
