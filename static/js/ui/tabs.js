import { button, h, setAttributes } from "./dom.js";

/**
 * A row of tabs, which is one stop for the Tab key. The arrows move along it.
 * @param {string} name
 * @param {Child[]} labels
 * @param {(at: number) => void} onPick
 */
export function tabList(name, labels, onPick) {
  const tabs = labels.map((label, at) => button(label, () => onPick(at), { role: "tab" }));
  let selected = 0;

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const to = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    const next = (to + tabs.length) % tabs.length;
    tabs[next].focus();
    onPick(next);
  }

  return {
    element: h("div", { role: "tablist", "aria-label": name, onkeydown }, tabs),
    select(/** @type {number} */ at) {
      selected = at;
      for (const tab of tabs)
        setAttributes(tab, {
          "aria-selected": tab === tabs[at],
          tabindex: tab === tabs[at] ? 0 : -1,
        });
    },
  };
}
