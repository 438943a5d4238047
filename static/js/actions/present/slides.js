// A talk in a link: each `slide` is a link of its own, and `showing` counts them from 1.
import { only, withParams } from "../../core/link.js";

export const PRESENT_PARAMS = ["present", "slide", "showing"];

/** @typedef {{state: URLSearchParams, caption: string}} Slide */

export const isPresenting = (/** @type {Lab} */ lab) => lab.link.get("present") === "true";

/** What a link shows, without the talk around it. @param {URLSearchParams} link */
export const withoutTalk = (link) =>
  withParams({ present: null, slide: null, showing: null }, link);

/** @param {URLSearchParams} link @returns {Slide[]} */
export const readSlides = (link) =>
  link.getAll("slide").map((text) => {
    const params = new URLSearchParams(text);
    return {
      state: withoutTalk(withParams({ caption: null }, params)),
      caption: params.get("caption") ?? "",
    };
  });

/** @param {Slide} slide */
export const slideText = ({ state, caption }) =>
  `${withParams({ caption: caption || null }, state)}`;

/** The link that shows one of its own slides. @param {URLSearchParams} link @param {number} at from 0 */
export const slideLink = (link, at) =>
  new URLSearchParams([
    ...readSlides(link)[at].state,
    ...only(withParams({ showing: at + 1 }, link), ["theme", ...PRESENT_PARAMS]),
  ]);
