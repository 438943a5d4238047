import { activity, slow } from "../core/activity.js";
import { button, h, setAttributes, setText, show } from "./dom.js";
import { percent } from "./format.js";

/** A bar that appears while a request keeps the user waiting, with a way to stop it. */
export function createProgress() {
  const label = h("span", { role: "status" });
  const figure = h("span", { "aria-hidden": true });
  const bar = h("progress", { "aria-label": "Progress" });
  const stop = button("Stop", () => slow.forEach((wait) => wait.stop()), { class: "quiet" });
  const element = h("div", { class: "progress", hidden: true }, label, figure, bar, stop);
  activity.addEventListener("change", () => {
    const [wait] = slow;
    show(element, wait);
    if (!wait) return;
    setText(label, wait.label);
    setText(figure, wait.fraction ? percent(wait.fraction) : "");
    setAttributes(bar, { value: wait.fraction || null });
  });
  return element;
}
