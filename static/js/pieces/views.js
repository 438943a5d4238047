// The tabs. A view is loaded when first shown, and is neither updated nor supplied while hidden.
import { track } from "../core/activity.js";
import { NO_ROWS } from "../core/wording.js";
import {
  button,
  fill,
  h,
  loadStyle,
  setAttributes,
  setText,
  show,
  uniqueId,
  watcher,
} from "../ui/dom.js";
import { loadFailure } from "../ui/problem.js";
import { VIEWS } from "../views/index.js";

/** @type {Promise<unknown> | undefined} */
let styled;

/** @param {ViewEntry} entry @param {Lab} lab */
function createView(entry, lab) {
  const [lede, body] = [h("p", { class: "lede" }), h("div", { class: `view-${entry.id}` })];
  const element = h("div", { id: uniqueId(), "aria-label": entry.title, hidden: true }, lede, body);
  /** @type {ViewModule | undefined} */
  let module;
  /** @type {Piece | undefined} */
  let piece;
  let asked = false;

  async function load() {
    try {
      [module] = await Promise.all([entry.load(), (styled ??= loadStyle("views.css"))]);
      lab.refresh();
    } catch {
      fill(body, loadFailure(`The ${entry.title} view`));
    }
  }

  return {
    id: entry.id,
    element,
    open() {
      if (!asked) track(load());
      asked = true;
    },
    needs: () => (body.hidden ? [] : (piece?.needs?.() ?? [])),
    /** @param {Frame} frame */
    update(frame) {
      if (!module) return;
      const reason = frame.n_trees ? module.unavailable?.(frame) : NO_ROWS;
      setText(lede, reason ?? module.lede(frame));
      if (body.hidden !== Boolean(reason) || (!piece && !reason)) lab.refresh();
      lede.classList.toggle("unavailable", Boolean(reason));
      show(body, !reason);
      if (reason) return;
      piece ??= module.mount(body, lab);
      piece.update?.(frame);
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const entries = VIEWS.filter(({ id }) => lab.options.views?.includes(id) ?? true);
  const views = entries.map((entry) => createView(entry, lab));
  const current = () => views.find(({ id }) => id === lab.link.get("view")) ?? views[0];
  const pick = (/** @type {number} */ at) => lab.set({ view: at ? entries[at].id : null });
  const tabs = entries.map(({ title }, at) =>
    button(title, () => pick(at), { role: "tab", "aria-controls": views[at].element.id }),
  );
  const changed = watcher();

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const at = views.indexOf(current());
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    const next = (target + tabs.length) % tabs.length;
    tabs[next].focus();
    pick(next);
  }

  function showCurrent() {
    if (!changed(current())) return;
    current().open();
    views.forEach((view, at) => {
      const selected = view === current();
      setAttributes(tabs[at], { "aria-selected": selected, tabindex: selected ? 0 : -1 });
      setAttributes(view.element, {
        role: views.length > 1 ? "tabpanel" : "group",
        hidden: !selected,
      });
    });
  }

  const tablist =
    views.length > 1 &&
    h("div", { class: "tabs", role: "tablist", "aria-label": "Views", onkeydown }, tabs);
  fill(
    root,
    h("h2", { class: "unseen" }, "Views"),
    tablist,
    views.map(({ element }) => element),
  );
  showCurrent();
  return {
    needs: () => current().needs(),
    update(frame) {
      showCurrent();
      current().update(frame);
    },
  };
}
