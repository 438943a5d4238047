// Moving the query on a map, by pointer and by keyboard.
import { setAttributes } from "../ui/dom.js";
import { followDrags } from "../ui/drag.js";
import { placeOf, shareOf, valueFromShare } from "./axes.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };

/**
 * Let a map move the lab's query, or hand its input to the lab's tool.
 * @param {import("./map.js").MapView} map
 * @param {Lab} lab
 */
export function steerQuery({ area, axes, locate }, lab) {
  if (lab.isLocked("point")) return;
  /** @param {"down" | "move"} phase @param {PointerEvent} event */
  function drag(phase, event) {
    if (lab.tool) lab.tool[phase]?.(locate(event));
    else if (lab.snapshot) lab.set({ point: locate(event).point }, true);
  }
  followDrags(area, {
    down: (event) => drag("down", event),
    move: (event) => drag("move", event),
    up(event, tapped) {
      const spot = locate(event);
      if (lab.tool) lab.tool.up?.(spot);
      else if (lab.snapshot) lab.set({ point: spot.point, ...(tapped && { row: spot.row?.id }) });
    },
    cancel: () => lab.set({}),
  });
  lab.listen(() => area.classList.toggle("has-tool", Boolean(lab.tool)));

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (lab.tool?.key?.(event)) return event.preventDefault();
    if (!lab.snapshot || !ARROWS[event.key] || event.altKey || event.metaKey) return;
    const [direction, sign] = ARROWS[event.key];
    const feature = [lab.snapshot.x_feature, lab.snapshot.y_feature][direction];
    if (feature === null || !axes().length) return;
    event.preventDefault();
    const axis = axes()[direction];
    const place = placeOf(axis, lab.point[feature]);
    const stride = 1 / (axis.categories?.length ?? (event.shiftKey ? 10 : 50));
    const share = place === null ? 0.5 : shareOf(axis, place) + sign * stride;
    lab.set({ point: lab.point.with(feature, valueFromShare(axis, share)) }, true);
  }

  setAttributes(area, {
    tabindex: 0,
    role: "application",
    "aria-description": "Arrow keys move the query. Hold Shift for larger steps.",
    onkeydown,
    onkeyup: (/** @type {KeyboardEvent} */ event) => ARROWS[event.key] && lab.set({}),
  });
}
