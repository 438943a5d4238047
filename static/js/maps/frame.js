// The axes around a map, drawn with their own colours and sizes so that a download needs no CSS.
import { svg } from "../ui/dom.js";
import { clamp, shortNames } from "../ui/format.js";
import { theme } from "../ui/theme.js";
import { ticksOf } from "./ticks.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** The width of a letter and the height of a line, in pixels at the usual text size. */
const [LETTER, LINE] = [6.7, 14];

/** One line, or two that break between words where they can. @param {string} text @param {number} room */
function linesOf(text, room) {
  const letters = [...text];
  if (letters.length <= room) return [text];
  const gap = letters.findLastIndex((letter, at) => at < room && /[\s_.]/.test(letter)) + 1;
  const cut = letters.length - gap <= room ? gap : room;
  return [letters.slice(0, cut).join(""), letters.slice(cut).join("")];
}

/**
 * The ticks and titles for a picture of this size, and the box that they leave for the cells.
 * @param {import("./axes.js").Axis[]} axes
 * @param {{width: number, height: number}} size
 * @param {number} zoom of the text
 */
export function drawFrame(axes, { width, height }, zoom) {
  const { ink, muted, font } = theme();
  const [letter, line] = [LETTER * zoom, LINE * zoom];
  const names = axes.map(({ name }) => name);
  const [xTitle, yTitle] = [width - 3 * line, height - 2 * line].map((length, at) => {
    const room = Math.max(12, Math.floor(length / letter));
    const scale = axes[at].scale ? ` (${axes[at].scale} scale)` : "";
    return linesOf(shortNames(names, Math.max(6, 2 * room - scale.length))[at] + scale, room);
  });
  const top = line / 2;
  const bottom = Math.round(height - line * (1.6 + xTitle.length));
  const longest = clamp(Math.floor(width / letter / 5), 6, 16);
  const yTicks = ticksOf(axes[1], (bottom - top) / letter, longest);
  const widest = Math.max(3.5, ...yTicks.map(({ text }) => text.length));
  const left = Math.round(line * (yTitle.length + 0.65) + letter * widest);
  const box = { x: left, y: top, width: width - left - 1, height: bottom - top };

  /** @param {string} text @param {Record<string, unknown>} where */
  const tickLabel = (text, where) =>
    svg("text", { fill: muted, "font-size": 11 * zoom, ...where }, text);
  /** A text's middle, moved left if it would pass the edge. @param {number} x @param {string} text */
  const inside = (x, text) => Math.min(x, width - (text.length * letter) / 2);
  /** @param {string} d */
  const tickMark = (d) => svg("path", { d, stroke: muted, "stroke-opacity": 0.5 });
  const element = svg(
    "g",
    { fill: ink, "font-family": font, "font-size": 12 * zoom, "text-anchor": "middle" },
    ticksOf(axes[0], box.width / letter).map(({ share, text }) => {
      const x = left + share * box.width;
      return [
        tickMark(`M${x} ${bottom}v4`),
        tickLabel(text, { class: "xtick", x: inside(x, text), y: bottom + 1.15 * line }),
      ];
    }),
    yTicks.map(({ share, text }) => {
      const y = bottom - share * box.height;
      return [
        tickMark(`M${left} ${y}h-4`),
        tickLabel(text, { class: "ytick", x: left - 6, y, dy: "0.35em", "text-anchor": "end" }),
      ];
    }),
    xTitle.map((text, at) =>
      svg(
        "text",
        { class: "xtitle", x: inside(left + box.width / 2, text), y: bottom + line * (2.3 + at) },
        text,
      ),
    ),
    yTitle.map((text, at) => {
      const [x, y] = [-(top + box.height / 2), line * (at + 0.8)];
      return svg("text", { class: "ytitle", transform: "rotate(-90)", x, y }, text);
    }),
  );
  return { box, element };
}
