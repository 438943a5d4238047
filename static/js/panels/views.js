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
import { loadFailure, unavailableBox } from "../ui/problem.js";
import { VIEWS } from "../views/index.js";

/** @type {Promise<unknown> | undefined} */
let styled;

/** @param {ViewEntry} entry @param {Lab} lab */
function createView(entry, lab) {
  const [intro, body] = [h("p", { class: "intro" }), h("div", { class: `view view-${entry.id}` })];
  const notice = h("div");
  const reasonChanged = watcher();
  const element = h(
    "div",
    { id: uniqueId(), "aria-label": entry.title, hidden: true },
    intro,
    notice,
    body,
  );
  /** @type {ViewModule | undefined} */
  let module;
  /** @type {Panel | undefined} */
  let panel;
  let asked = false;

  async function load() {
    try {
      [module] = await Promise.all([
        entry.load(),
        (styled ??= loadStyle("js/views/shared.css")),
        loadStyle(`js/views/${entry.id}/style.css`),
      ]);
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
    needs: () => (body.hidden ? [] : (panel?.needs?.() ?? [])),
    /** @param {Snapshot} snapshot */
    update(snapshot) {
      if (!module) return;
      const given = snapshot.n_trees ? module.unavailable?.(snapshot) : NO_ROWS;
      const reason = typeof given === "string" ? { reason: given } : given;
      setText(intro, reason ? "" : module.intro(snapshot));
      if (reasonChanged(JSON.stringify(reason)))
        fill(notice, reason && unavailableBox(lab, reason));
      if (body.hidden !== Boolean(reason) || (!panel && !reason)) lab.refresh();
      show(body, !reason);
      if (reason) return;
      panel ??= module.mount(body, lab);
      panel.update?.(snapshot);
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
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
    update(snapshot) {
      showCurrent();
      current().update(snapshot);
    },
  };
}
