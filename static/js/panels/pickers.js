// The dataset and the method.
import { ask, send } from "../core/routes.js";
import { fill, watcher } from "../ui/dom.js";
import { selectField } from "../ui/fields.js";
import { offered } from "./controls.js";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  /** @type {Reply<"datasets">} */
  let datasets = [];
  const changed = watcher();
  const methods = lab.table.find(({ name }) => name === "method")?.choices ?? [];
  /** @type {ReturnType<typeof selectField>[]} */
  let fields = [];
  const listChanged = watcher();
  // Without the list, the picker holds the present dataset alone until the next one is loaded.
  const list = () =>
    send(ask("datasets")).then(
      (reply) => {
        datasets = reply;
        lab.refresh();
      },
      () => null,
    );

  /** @param {string} id */
  function pickDataset(id) {
    const method = lab.link.get("method") ?? "";
    const keeps = datasets.find((dataset) => dataset.id === id)?.methods.includes(method);
    lab.set({ dataset: id, method: keeps ? method : null });
  }

  /** @param {Snapshot} snapshot */
  function build({ dataset, capabilities, method }) {
    const focused = [...root.querySelectorAll("select")].findIndex((select) =>
      select.matches(":focus"),
    );
    const { method: lockedMethod, max_features: lockedCount } = lab.lockedSettings;
    // A dataset on which a lock could not hold is not offered.
    const suited = datasets.filter(
      ({ methods, features }) =>
        (!lockedMethod || methods.includes(`${lockedMethod}`)) &&
        features.length >= Number(lockedCount ?? 0),
    );
    const all = suited.some(({ id }) => id === dataset.id) ? suited : [dataset, ...suited];
    const choices = methods.filter(({ value }) =>
      capabilities.can_retrain ? dataset.methods.includes(value) : value === method,
    );
    fields = [
      selectField({
        label: "Dataset",
        choices: all.map(({ id, title }) => ({ value: id, label: title })),
        onChange: pickDataset,
      }),
      selectField({ label: "Method", choices, onChange: (value) => lab.set({ method: value }) }),
    ];
    fill(
      root,
      ["dataset", "method"].map((name, at) => offered(lab, name, fields[at].element)),
    );
    root.querySelectorAll("select")[focused]?.focus();
  }

  return {
    update(snapshot) {
      const { dataset, capabilities, method } = snapshot;
      if (!datasets.length && listChanged(dataset)) list();
      const unlisted = !datasets.some(({ id }) => id === dataset.id) && dataset.id;
      if (changed(datasets, unlisted, `${dataset.methods}`, capabilities.can_retrain || method))
        build(snapshot);
      fields[0].set(lab.link.get("dataset") ?? dataset.id);
      fields[1].set(lab.link.get("method") ?? method);
    },
  };
}
