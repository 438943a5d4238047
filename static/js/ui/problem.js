import { controlOf } from "../core/locks.js";
import { button, h } from "./dom.js";

/**
 * A plain message, with ways back.
 * @param {string} message
 * @param {Record<string, (() => unknown) | false | undefined>} ways by label
 */
export const problemBox = (message, ways) =>
  h(
    "div",
    { class: "problem", role: "alert" },
    h("p", {}, message),
    Object.entries(ways).map(([label, act]) => act && button(label, act)),
  );

/** Why there is nothing to show, and one button that leads to where there is. @param {Lab} lab @param {Unavailable} unavailable */
export function unavailableBox(lab, { reason, label, changes }) {
  const isOffered = changes && Object.keys(changes).every((name) => lab.isFree(controlOf(name)));
  return h(
    "div",
    { class: "unavailable" },
    h("p", {}, reason),
    isOffered && button(label, () => lab.set(changes), { class: "primary" }),
  );
}

/** For when a lazily loaded module does not arrive. Browsers remember a failed import until a reload. */
export const loadFailure = (/** @type {string} */ title) =>
  problemBox(`${title} could not be loaded.`, { Reload: () => location.reload() });
