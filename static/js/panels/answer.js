// The model's answer in one line, for when the Vote tab's own is out of sight.
import { targetLabel } from "../core/wording.js";
import { fill, h, setAttributes, watcher } from "../ui/dom.js";
import { classGlyph } from "../ui/theme.js";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const changed = watcher();
  return {
    needs: () => ["verdict"],
    update(snapshot) {
      const { verdict, dataset } = snapshot;
      setAttributes(root, { "aria-live": lab.link.has("view") ? "polite" : "off" });
      if (!changed(verdict?.prediction, dataset)) return;
      fill(
        root,
        verdict && [
          h("span", { class: "eyebrow" }, "At the query "),
          h(
            "b",
            {},
            dataset.classes && classGlyph(verdict.prediction),
            targetLabel(snapshot, verdict.prediction),
          ),
        ],
      );
    },
  };
}
