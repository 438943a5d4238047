// Boosting, one round at a time. The round on show is that of the picked tree, so the link needs no other.
import { isBoosted } from "../../core/wording.js";
import { button, fill, h, show, watcher } from "../../ui/dom.js";
import { selectField, sliderField } from "../../ui/fields.js";
import { clamp } from "../../ui/format.js";
import { playButton } from "../../ui/player.js";
import { createLosses, createWaterfall } from "./charts.js";
import { createRoundMaps } from "./maps.js";

/**
 * Where the scrubber stands. `column` is the class of the picked tree, where a round has one for each.
 * @typedef {{round: number, rounds: number, column: number | null}} Place
 * @typedef {{place(): Place, go(round: number, live?: boolean): void}} Scrubber
 */

/** @param {Snapshot} snapshot */
export function intro(snapshot) {
  if (!isBoosted(snapshot))
    return "Only boosting has rounds. Other methods grow each tree without regard to the rest.";
  if (snapshot.capabilities.has_row_weights)
    return "Watch the rows that a tree gets wrong grow heavier, until a later tree has to get them right.";
  return "Watch the residuals shrink: each tree is fitted to what the model so far gets wrong, and a share of it is added.";
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  /** @returns {Place} */
  function place() {
    const { n_trees: trees = 1, trees_per_round: perRound = 1 } = lab.snapshot ?? {};
    const index = clamp(lab.integer("tree") ?? 1, 1, trees) - 1;
    return {
      round: Math.floor(index / perRound) + 1,
      rounds: trees / perRound,
      column: perRound > 1 ? index % perRound : null,
    };
  }
  /** @param {number} round */
  function go(round, live = false, column = place().column) {
    lab.set({ tree: (round - 1) * (lab.snapshot?.trees_per_round ?? 1) + (column ?? 0) + 1 }, live);
  }

  const [body, fields] = [h("div"), h("div", { class: "round-fields" })];
  const [waterfall, losses] = [createWaterfall, createLosses].map((create) =>
    create(body, lab, { place, go }),
  );
  const maps = createRoundMaps(body, lab, place);
  const play = playButton({
    current: () => place().round,
    last: () => place().rounds,
    onStep: go,
    isWaiting: () => lab.isWaiting() || maps.subscription.isWaiting(),
  });

  function showFailure() {
    const defaults = Object.fromEntries(
      [...lab.settingNames, "beside"].map((name) => [name, null]),
    );
    lab.set({ ...defaults, dataset: "outliers", method: "gradient_boosting", tree: null });
    requestAnimationFrame(() => losses.element.scrollIntoView({ block: "nearest" }));
  }
  const failure = () =>
    lab.isFree("dataset") && lab.isFree("method") && button("See boosting overfit", showFailure);
  const start = button("Use gradient boosting", () => lab.set({ method: "gradient_boosting" }), {
    class: "primary",
  });
  const offer = h("div", { class: "round-bar" }, start, failure());
  fill(
    body,
    h("div", { class: "round-bar" }, !lab.isHidden("play") && play, fields, failure()),
    maps.element,
    h("div", { class: "grid" }, waterfall.element, losses.element),
  );
  fill(root, offer, body);

  const rebuilt = watcher();
  /** @type {ReturnType<typeof sliderField>} */
  let slider;
  /** @type {ReturnType<typeof selectField>} */
  let classes;

  return {
    update(snapshot) {
      show(offer, !isBoosted(snapshot));
      show(start, lab.isFree("method") && snapshot.dataset.methods.includes("gradient_boosting"));
      show(body, isBoosted(snapshot));
      if (body.hidden) return;
      const { round, rounds, column } = place();
      if (rebuilt(rounds, column !== null && snapshot.dataset)) {
        slider = sliderField({
          label: "Round",
          minimum: 1,
          maximum: rounds,
          whole: true,
          onChange: (to, live) => go(to ?? 1, live),
        });
        classes = selectField({
          label: "Tree for class",
          choices: (snapshot.dataset.classes ?? []).map((label, at) => ({
            value: String(at),
            label,
          })),
          onChange: (to) => go(place().round, false, Number(to)),
        });
        fill(fields, slider.element, column !== null && classes.element);
      }
      slider.set(round);
      classes.set(String(column));
      for (const part of [waterfall, losses]) part.update();
    },
  };
}
