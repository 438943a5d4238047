// The rows that the picked tree drew, and those that it never saw.
import { hasBootstrap, isSingleTree, noBootstrapPhrase } from "../../core/wording.js";
import { button, fill, h, setAttributes, watcher } from "../../ui/dom.js";
import { count, percent, plural } from "../../ui/format.js";
import { chipList } from "../shared.js";

/** @param {Lab} lab */
export function createBootstrap(lab) {
  const element = h("section", { class: "bootstrap" });
  const [treeChanged, rowChanged] = [watcher(), watcher()];

  function markRow() {
    for (const chip of element.querySelectorAll(".chip")) {
      setAttributes(chip, { "aria-pressed": Number(chip.textContent) === lab.integer("row") });
    }
  }

  /** @param {string} title @param {string} noun @param {number[]} ids @param {number} total */
  function idList(title, noun, ids, total) {
    const isPicked = (/** @type {number} */ id) => id === lab.integer("row");
    const cut = ids.length < total ? ` (the first ${count(ids.length)})` : "";
    return chipList(title + cut, noun, ids, (id) =>
      button(id, () => lab.set({ row: isPicked(id) ? null : id }), {
        class: "chip",
        "aria-pressed": isPicked(id),
      }),
    );
  }

  /** @param {Snapshot} snapshot @param {Tree} tree */
  function describe(
    snapshot,
    { bootstrap_ids: drawn, oob_ids: omitted, n_draws: draws, n_oob: left },
  ) {
    if (!drawn || !omitted || left === null || !hasBootstrap(snapshot))
      return h("p", {}, noBootstrapPhrase(snapshot));
    const rows = snapshot.dataset.n_rows;
    const onMap = () => {
      lab.set({ map: "both" });
      document.querySelector(".maps")?.scrollIntoView({ block: "nearest" });
    };
    return [
      h(
        "p",
        {},
        `${plural(draws, "draw")} with replacement from ${plural(rows, "row")} left out ${count(left)} (${percent(left / rows)}). `,
        document.querySelector(".maps") &&
          !lab.isLocked("map") &&
          button("Show them on the map", onMap, { class: "link" }),
      ),
      h(
        "div",
        { class: "grid" },
        idList("Rows in draw order", "draws", drawn, draws),
        left > 0 && idList("Left out", "rows left out", omitted, left),
      ),
    ];
  }

  return {
    element,
    /** @param {Snapshot} snapshot @param {Tree} tree */
    update(snapshot, tree) {
      if (treeChanged(tree))
        fill(
          element,
          h(
            "h3",
            {},
            `What ${isSingleTree(snapshot) ? "the tree" : `tree ${tree.tree}`} was grown on`,
          ),
          describe(snapshot, tree),
        );
      if (rowChanged(tree, lab.integer("row"))) markRow();
    },
  };
}
