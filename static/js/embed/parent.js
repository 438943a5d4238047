// Messages to and from the page that holds a frame. docs/embedding.md lists them.
import { withParams } from "../core/link.js";
import { watcher } from "../ui/dom.js";
import { LAYOUT_PARAMS } from "./layout.js";

/** @param {string} subject @param {(event: MessageEvent) => void} listener */
const hear = (subject, listener) =>
  addEventListener("message", (event) => {
    if (event.source === parent && event.data?.subject === subject) listener(event);
  });

/**
 * Tell the parent the height of `parts` together, in the words that Canvas expects.
 * Their heights must not depend on the frame's, or the two would chase each other.
 * @param {Element[]} parts
 */
export function reportHeight(parts) {
  if (parent === window || new URLSearchParams(location.search).get("resize") === "false") return;
  const page = document.documentElement;
  function report() {
    // A widget that is still filling in would make its host jump.
    if (!page.hasAttribute("data-settled")) return;
    const height = Math.ceil(
      parts.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0),
    );
    if (height && changed(height)) parent.postMessage({ subject: "lti.frameResize", height }, "*");
  }
  let changed = watcher();
  const sizes = new ResizeObserver(report);
  for (const part of parts) sizes.observe(part);
  new MutationObserver(report).observe(page, { attributeFilter: ["data-settled"] });
  hear("forestlab.listen", () => {
    changed = watcher();
    report();
  });
}

/** The lab's link, without what only a widget understands. @param {Lab} lab */
export const labLink = (lab, link = lab.link) =>
  withParams(Object.fromEntries(LAYOUT_PARAMS.map((name) => [name, null])), link);

/** Let the parent change the link and, once it asks, hear what the model says. @param {Lab} lab */
export function serveParent(lab) {
  if (parent === window) return;
  let audience = "";
  let changed = watcher();
  hear("forestlab.set", ({ data }) => lab.impose({ ...data.changes }));
  hear("forestlab.listen", (event) => {
    // A page opened from a file has no origin to address.
    audience = /^https?:/.test(event.origin) ? event.origin : "*";
    changed = watcher();
    lab.refresh();
  });
  lab.add({ needs: () => (audience ? ["verdict"] : []) });
  lab.listen(() => {
    const { snapshot, problem } = lab;
    if (!audience || lab.isWaiting() || !changed(`${lab.link}`, snapshot, problem)) return;
    const { settings, point, verdict } = (!problem && snapshot) || {};
    const { prediction, label, vote_fractions } = verdict ?? {};
    const detail = {
      query: `${labLink(lab)}`,
      error: problem?.message ?? null,
      settings,
      point,
      prediction,
      label,
      vote_fractions,
    };
    parent.postMessage({ subject: "forestlab.change", detail }, audience);
  });
  parent.postMessage({ subject: "forestlab.ready" }, "*");
}
