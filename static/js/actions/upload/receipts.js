// This browser's own uploads. A delete token is kept here alone, and never goes in a link.
import { request } from "../../core/api.js";
import { withParams } from "../../core/link.js";
import { button, fill, h } from "../../ui/dom.js";

/** @typedef {{kind: "dataset" | "model", id: string, title: string, token: string, date: string}} Receipt */

// Labs under different paths of one host have different stores.
const KEY = `forestlab uploads ${new URL(".", location.href).pathname}`;
/** Stands in for storage that is blocked or full, until the page closes. @type {Receipt[] | null} */
let unsaved = null;

/** @returns {Receipt[]} */
function receipts() {
  try {
    return unsaved ?? [...JSON.parse(localStorage.getItem(KEY) ?? "[]")];
  } catch {
    return [];
  }
}

/** @param {Receipt[]} list */
function save(list) {
  try {
    localStorage.setItem(KEY, JSON.stringify(list));
    unsaved = null;
  } catch {
    unsaved = list;
  }
}

export const remember = (/** @type {Receipt} */ receipt) => save([receipt, ...receipts()]);

/**
 * The earlier uploads, to open or delete.
 * @param {Lab} lab
 * @param {(receipt: Receipt) => void} onOpen
 * @param {(message: string) => void} say
 */
export function receiptList(lab, onOpen, say) {
  const root = h("div", { class: "receipts", tabindex: -1 });

  /** @param {Receipt} receipt */
  async function remove({ kind, id, title, token }) {
    if (!confirm(`Delete “${title}”? Every link to it will stop working.`)) return;
    const options = { method: "DELETE", headers: { "X-Delete-Token": token } };
    const error = await request(`${kind}s/${id}`, undefined, options).catch((failure) => failure);
    if (error && error.status !== 404) return say(error.message);
    save(receipts().filter((other) => other.id !== id));
    if (lab.link.get(kind) === id) lab.set({ [kind]: null });
    say(`Deleted “${title}”.`);
    list();
    root.focus();
  }
  /** @param {Receipt} receipt */
  function line(receipt) {
    const { kind, id, title, date } = receipt;
    /** @param {MouseEvent} event */
    function onclick(event) {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      onOpen(receipt);
    }
    return h(
      "div",
      { class: "row" },
      h("a", { href: `?${withParams({ [kind]: id })}`, onclick }, title),
      h(
        "span",
        { class: "note" },
        `${kind}, ${new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`,
      ),
      button("Delete", () => remove(receipt), { "aria-label": `Delete ${title}` }),
    );
  }
  function list() {
    const lines = receipts().map(line);
    return fill(root, lines.length > 0 && h("h3", {}, "Uploaded from this browser"), lines);
  }
  return list();
}
