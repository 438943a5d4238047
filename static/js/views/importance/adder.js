// Buttons that add a column to the data, and remove each one alone.
import { button, fill, h, setAttributes, show, watcher } from "../../ui/dom.js";

const MOST_ADDED = 9;

/** @param {Lab} lab */
export function createAdder(lab) {
  const added = () => lab.link.getAll("add_column");
  const kinds = lab.table.find(({ name }) => name === "add_column")?.choices ?? [];
  const add = (/** @type {string} */ kind) =>
    added().length < MOST_ADDED && lab.set({ add_column: [...added(), kind] });
  const buttons = kinds.map(({ value, label }) => button(`+ ${label}`, () => add(value)));
  const [removers, changed] = [h("div", { class: "chips" }), watcher()];
  /** @param {string} kind @param {number} at */
  function remover(kind, at) {
    const label = kinds.find(({ value }) => value === kind)?.label;
    function remove() {
      buttons[0].focus();
      lab.set({ add_column: added().toSpliced(at, 1) });
    }
    return button(`× ${label}`, remove, { class: "quiet", "aria-label": `Remove ${label}` });
  }
  const element = h(
    "div",
    { class: "column-adder", role: "group", "aria-label": "Add a column" },
    h("b", {}, "Add a column that says nothing new"),
    h("div", { class: "chips" }, buttons),
    removers,
  );
  return {
    element,
    update(/** @type {Snapshot} */ snapshot) {
      show(element, snapshot.capabilities.can_retrain && lab.isFree("add_column"));
      for (const one of buttons)
        setAttributes(one, { "aria-disabled": added().length >= MOST_ADDED });
      if (changed(`${added()}`)) fill(removers, added().map(remover));
    },
  };
}
