// The picked tree's way from its first question to its answer.
import { leafPhrase, treeName, votePhrase } from "../core/wording.js";
import { button, fill, h, setText, show, watcher } from "../ui/dom.js";

/** A longer path loses its middle. The Trees tab has it whole. */
const MOST_STEPS = 4;

/** "x2 > 0.5" for "x2 = 1 > 0.5": the query's own value is beside its slider. @param {Step} step */
const condition = ({ text }) => text.replace(/ = \S+(?= [≤>] \S+$)/, "");

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [heading, steps, leaf] = [h("h2"), h("ol"), h("p", { class: "note" })];
  const open = button("Open this tree", () => lab.set({ view: "tree" }), { class: "link" });
  const content = h(
    "div",
    { hidden: true },
    h("div", { class: "bar" }, heading, open),
    steps,
    leaf,
  );
  const changed = watcher();
  fill(root, content);
  return {
    needs: () => ["path"],
    update(snapshot) {
      const { path } = snapshot;
      show(content, path);
      if (!path || !changed(path, snapshot.dataset)) return;
      const texts = path.path.map(condition);
      const skipped = texts.length - MOST_STEPS + 1;
      if (skipped > 1) texts.splice(MOST_STEPS - 2, skipped, `${skipped} more`);
      const name = treeName(snapshot, path.tree);
      setText(
        heading,
        `${name} ${votePhrase(snapshot, path.vote)}${texts.length ? ", since" : ""}`,
      );
      fill(
        steps,
        texts.map((text) => h("li", {}, text)),
      );
      setText(leaf, leafPhrase(snapshot, path.leaf));
    },
  };
}
