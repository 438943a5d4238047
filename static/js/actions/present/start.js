// Present: the open view fills the screen, and a clicker steps through slides, or else the views.
import { withParams } from "../../core/link.js";
import { button, h, setText, watcher } from "../../ui/dom.js";
import { VIEWS } from "../../views/index.js";
import { isPresenting, readSlides, slideLink } from "./slides.js";

const PAGE_KEYS = new Map([
  ["PageUp", -1],
  ["PageDown", 1],
]);
const ARROW_KEYS = new Map([
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
  ["ArrowRight", 1],
  ["ArrowDown", 1],
]);
const KEY_IS_OFF = "forestlab.present-key-off";

/** Speech input can type a letter by accident, so the key can be turned off. A sandbox has no storage. */
export const presentKey = {
  isOn: () => origin === "null" || !localStorage.getItem(KEY_IS_OFF),
  set: (/** @type {boolean} */ on) => localStorage.setItem(KEY_IS_OFF, on ? "" : "true"),
};

/** Start, from the first slide unless one is showing. @param {Lab} lab */
export function present(lab, link = lab.link) {
  const start = link.has("slide") && !link.has("showing") ? slideLink(link, 0) : link;
  lab.go(withParams({ present: true }, start));
  // A frame may not be allowed the whole screen, and then it fills itself.
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => null);
}

/** @param {Lab} lab */
function leave(lab) {
  if (isPresenting(lab)) lab.set({ present: null });
}

/** The links to step through, and which one is showing. @param {Lab} lab */
function sequence(lab) {
  const slides = readSlides(lab.link);
  if (slides.length) {
    const at = Math.min(lab.integer("showing") ?? 0, slides.length) - 1;
    const go = (/** @type {number} */ to) => lab.go(slideLink(lab.link, to));
    return { length: slides.length, at, caption: slides[at]?.caption ?? "", go };
  }
  const views = [null, ...VIEWS.map(({ id }) => id)];
  const go = (/** @type {number} */ to) => lab.set({ view: views[to] });
  return { length: views.length, at: views.indexOf(lab.link.get("view")), caption: "", go };
}

/** @param {Lab} lab */
export function start(lab) {
  const page = document.documentElement;
  const [caption, place] = [h("h2", { class: "caption" }), h("span", { role: "status" })];
  const bar = h(
    "div",
    { class: "present-bar" },
    button("‹", () => step(-1), { "aria-label": "Previous slide" }),
    place,
    button("›", () => step(1), { "aria-label": "Next slide" }),
    button("Exit", () => leave(lab)),
  );
  const changed = watcher();

  /** @param {number} by */
  function step(by) {
    const { length, at, go } = sequence(lab);
    if (at + by >= 0 && at + by < length) go(at + by);
  }

  /** @param {KeyboardEvent} event */
  const isOurs = ({ ctrlKey, metaKey, altKey }) =>
    !(ctrlKey || metaKey || altKey || document.querySelector("dialog[open]"));

  /** @param {KeyboardEvent} event @param {number | undefined} by */
  function stepOn(event, by) {
    if (!by || !isPresenting(lab)) return;
    event.preventDefault();
    event.stopPropagation();
    step(by);
  }

  // A clicker's page keys must work even while a slider has the focus.
  addEventListener("keydown", (event) => isOurs(event) && stepOn(event, PAGE_KEYS.get(event.key)), {
    capture: true,
  });
  addEventListener("keydown", (event) => {
    const { key, target, defaultPrevented } = event;
    if (!isOurs(event) || defaultPrevented || !(target instanceof Element)) return;
    if (key === "Escape" && !document.querySelector(":popover-open")) return leave(lab);
    if (target.matches("select, textarea, input:not([type=range], [type=checkbox])")) return;
    if (key.toLowerCase() === "p" && presentKey.isOn())
      return isPresenting(lab) ? leave(lab) : present(lab);
    if (!target.matches("[type=range]")) stepOn(event, ARROW_KEYS.get(key));
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave(lab));

  document.querySelector(".lab")?.prepend(caption);
  document.querySelector(".rail")?.append(bar);
  lab.listen(() => {
    const isOn = isPresenting(lab);
    const { length, at, caption: text } = isOn ? sequence(lab) : { length: 0, at: 0, caption: "" };
    setText(caption, text);
    setText(place, isOn ? `${at + 1} / ${length}` : "");
    if (!changed(isOn) || isOn === page.hasAttribute("data-present")) return;
    page.toggleAttribute("data-present", isOn);
    if (!isOn && document.fullscreenElement) document.exitFullscreen();
    // The type has changed size, which charts learn of as they do of a new window.
    dispatchEvent(new Event("resize"));
    lab.refresh();
  });
}
