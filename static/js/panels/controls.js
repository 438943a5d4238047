// The panel of controls, made from the settings table. It shows those that the server says apply.
import { canDisagree, modelName } from "../core/wording.js";
import { button, fill, h, show, watcher } from "../ui/dom.js";
import { switchField } from "../ui/fields.js";
import { capitalized } from "../ui/format.js";
import { axisControls, queryControls } from "./query.js";
import { maximumOf, settingControl, settingText } from "./settings.js";

const IN_HEADER = ["dataset", "model", "method"];

/** Leave a control out, or disable it, as the page's options ask. @param {Lab} lab @param {string} name @param {HTMLElement} element */
export function offered(lab, name, element) {
  if (lab.isHidden(name)) return null;
  return h("fieldset", { disabled: lab.isLocked(name), "data-control": name }, element);
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [query, axes] = [queryControls(lab), axisControls(lab)];
  const disagree = switchField({
    label: "Hatch where hard and soft votes differ",
    onChange: (on) => lab.set({ disagree: on || null }),
  });
  const [heading, main, advanced, data] = [
    h("h2", { class: "eyebrow" }),
    h("div"),
    h("div"),
    h("div"),
  ];
  const folds = [
    h("details", {}, h("summary", {}, "More settings"), advanced),
    h("details", {}, h("summary", {}, "Generated data"), data),
  ];
  const reset = offered(
    lab,
    "reset",
    button("Reset", () => lab.reset(), { class: "quiet" }),
  );
  const place = [offered(lab, "point", query.element), offered(lab, "axes", axes.element)];
  const changed = watcher();
  /** @type {Map<string, import("./settings.js").Control>} */
  const controls = new Map();

  /** @param {Snapshot} snapshot @param {Setting[]} settings */
  function build(snapshot, settings) {
    const within = (/** @type {(setting: Setting) => boolean} */ belongs) =>
      settings.filter(belongs).map((setting) => {
        const control = settingControl(lab, setting, snapshot);
        controls.set(setting.name, control);
        return offered(lab, setting.name, control.element);
      });
    controls.clear();
    fill(heading, capitalized(modelName(snapshot)));
    const locked =
      !snapshot.capabilities.can_retrain &&
      h(
        "p",
        { class: "note" },
        "This model was trained elsewhere, so its training settings are locked.",
      );
    fill(
      main,
      within((setting) => setting.group === "model" && !setting.advanced),
      locked,
    );
    const hatch = canDisagree(snapshot) && offered(lab, "disagree", disagree.element);
    fill(
      advanced,
      within((setting) => setting.group === "model" && setting.advanced),
      hatch,
    );
    fill(
      data,
      within((setting) => setting.group === "data"),
    );
    show(folds[0], advanced.firstChild);
    show(folds[1], data.firstChild);
    if (root.firstChild) return;
    // A link's own settings are in plain sight.
    for (const { name } of settings.filter((setting) => lab.link.has(setting.name))) {
      controls.get(name)?.element.closest("details")?.setAttribute("open", "");
    }
    const queryHeading = place[0] && h("h2", { class: "eyebrow" }, "Query");
    fill(
      root,
      h("div", {}, h("div", { class: "bar" }, heading, reset), main),
      place.some(Boolean) && h("div", {}, queryHeading, place),
      h("div", {}, folds),
    );
  }

  return {
    update(snapshot) {
      const settings = lab.table.filter((setting) => {
        const { name, control, kind, minimum } = setting;
        const hasChoice = kind !== "integer" || maximumOf(setting, snapshot) > minimum;
        return control && hasChoice && name in snapshot.settings && !IN_HEADER.includes(name);
      });
      const shape = settings.map((setting) => [setting.name, maximumOf(setting, snapshot)]);
      if (
        changed(
          `${shape}`,
          snapshot.method,
          canDisagree(snapshot),
          `${snapshot.dataset.seed_presets}`,
        )
      )
        build(snapshot, settings);
      for (const [name, control] of controls) control.set(settingText(lab, name));
      disagree.set(lab.link.get("disagree") === "true");
      query.update(snapshot);
      axes.update(snapshot);
    },
  };
}
