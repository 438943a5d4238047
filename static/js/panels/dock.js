// Where the rail has no room, it shows one control at a time. These buttons choose which.
import { button, fill, h, setAttributes, watcher } from "../ui/dom.js";
import { shortNames } from "../ui/format.js";

const LONGEST_NAME = 20;
const MAIN_FIELDS = ".field:not(details *, [data-control=axes] *)";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const rail = /** @type {HTMLElement} */ (root.parentElement);
  const choices = h("div", { role: "group", "aria-label": "Control in hand" });
  const all = button("All", () => setOpen(!rail.classList.contains("open")), {
    "aria-label": "All controls",
    "aria-expanded": false,
  });
  const changed = watcher();
  /** By its label, which outlasts the field when the controls are made again. */
  let inHand = "";

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    rail.classList.toggle("open", isOpen);
    setAttributes(all, { "aria-expanded": isOpen });
  }

  function update() {
    const fields = [...rail.querySelectorAll(MAIN_FIELDS)];
    const labels = fields.map((field) => field.querySelector("label")?.textContent ?? "");
    if (changed(fields.length, ...labels))
      fill(
        choices,
        shortNames(labels, LONGEST_NAME).map((name, at) =>
          button(name, () => {
            inHand = labels[at];
            setOpen(false);
            update();
          }),
        ),
      );
    const held = Math.max(0, labels.indexOf(inHand));
    fields.forEach((field, at) => {
      field.classList.toggle("in-hand", at === held);
      setAttributes(choices.children[at], { "aria-pressed": at === held });
    });
  }

  fill(root, choices, all);
  // Listeners run after the panels, so the controls are up to date by then.
  lab.listen(() => rail.matches(".docked") && update());
  return {};
}
