// A lock holds a value, whether or not the link spells it. Defaults differ between datasets and
// methods, and only a snapshot says which settings apply, so each snapshot is checked against them.
import { NO_LIMIT, agree, withParams } from "./link.js";

/** Link parameters that belong to a control of another name. @type {Record<string, string>} */
const CONTROL_OF = { x_feature: "axes", y_feature: "axes", spread: "axes", model: "dataset" };

/** The control that changes a link parameter. @param {string} name */
export const controlOf = (name) => CONTROL_OF[name] ?? name;

/** @param {string[]} locked */
export function createLocks(locked) {
  /** Each locked setting's value, from when it first applied. @type {Params} */
  const settings = {};
  /** A query and axes mean something on one dataset only. @type {Record<string, {point?: Value[], axes?: (number | null)[]}>} */
  let places = {};

  /** The changes that would give `snapshot` the held values. @param {Snapshot} snapshot @returns {Params} */
  function corrections({ settings: inForce, dataset, point, x_feature, y_feature }) {
    /** @type {Params} */
    const changes = {};
    for (const [name, value] of Object.entries(inForce)) {
      if (name in settings && settings[name] !== value) changes[name] = settings[name] ?? NO_LIMIT;
    }
    // The method decides which other settings apply.
    if (changes.method) return { method: changes.method };
    const held = places[dataset.id] ?? {};
    const query = held.point?.slice(0, point.length);
    if (query?.some((value, at) => value !== point[at])) changes.point = query;
    const exist = held.axes?.every((feature) => Number(feature) < point.length);
    if (held.axes && exist && `${held.axes}` !== `${[x_feature, y_feature]}`)
      [changes.x_feature, changes.y_feature] = held.axes;
    return changes;
  }

  return {
    settings,
    /** What `link` must change for the locks to hold; null if they do. @param {Snapshot} snapshot @param {URLSearchParams} link */
    breach(snapshot, link) {
      const changes = corrections(snapshot);
      return agree(link, withParams(changes, link), Object.keys(changes)) ? null : changes;
    },
    /** Start to hold what is locked and not yet held. @param {Snapshot} snapshot */
    hold({ settings: inForce, dataset, point, x_feature, y_feature }) {
      for (const [name, value] of Object.entries(inForce))
        if (locked.includes(name) && !(name in settings)) settings[name] = value;
      const place = (places[dataset.id] ??= {});
      if (locked.includes("point")) place.point ??= point;
      if (locked.includes("axes")) place.axes ??= [x_feature, y_feature];
    },
    /** Let go of these parameters until the next `hold`. @param {string[]} names */
    release(names) {
      for (const name of names) delete settings[name];
      if (names.includes("model")) delete settings.dataset;
      if (names.some((name) => ["point", "axes"].includes(controlOf(name)))) places = {};
    },
  };
}
