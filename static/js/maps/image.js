// A map as a file: the page's own drawing, with the cells, the query and a legend in it.
import { classOrder } from "../core/wording.js";
import { h, svg } from "../ui/dom.js";
import { drawingImage } from "../ui/figure.js";
import { clip, shortNames } from "../ui/format.js";
import { classColor, classShape, theme } from "../ui/theme.js";
import { rampBands, rampEnds } from "./describe.js";
import { drawFrame } from "./frame.js";
import { drawCurve, drawMarks, pixelOf } from "./points.js";
import { sizedContext } from "./raster.js";

/** @typedef {import("./map.js").Picture} Picture */

const SIZE = { width: 640, height: 580 };
const [PADDING, COLUMN, LINE, ZOOM] = [16, 190, 22, 1.15];
const PER_COLUMN = 25;

/** The legend, and how many columns it takes. @param {Picture} picture */
function drawLegend({ spec, scale }) {
  const { dataset, map, bare, signed } = spec;
  if (map.winner && dataset.classes) {
    const names = shortNames(dataset.classes, 22);
    const entries = classOrder(dataset).map((position, at) => {
      const place = [COLUMN * Math.floor(at / PER_COLUMN) + 6, LINE * ((at % PER_COLUMN) + 1)];
      return svg(
        "g",
        { transform: `translate(${place})` },
        svg("path", { d: classShape(position), fill: classColor(position) }),
        svg("text", { x: 14, dy: "0.35em" }, names[position]),
      );
    });
    return { entries, columns: Math.ceil(entries.length / PER_COLUMN) };
  }
  if (map.y_feature === null || bare) return { entries: [], columns: 0 };
  const [low, high] = rampEnds(spec, scale);
  const entries = [
    svg("text", { y: LINE }, signed ? "amount added" : clip(dataset.target, 24)),
    rampBands(spec, scale).map((color, band) =>
      Array.from({ length: 41 }, (_, at) =>
        svg("rect", { x: 8 * band, y: 36 + 5 * at, width: 8, height: 6, fill: color(1 - at / 40) }),
      ),
    ),
    svg("text", { x: 20, y: 46 }, high),
    svg("text", { x: 20, y: 242 }, low),
  ];
  return { entries, columns: 1 };
}

/** Enlarged here, since programs that open an SVG file would blur the cells. @param {HTMLCanvasElement} canvas */
function enlarged(canvas) {
  const large = h("canvas");
  const context = Object.assign(sizedContext(large, 1200, 1200), { imageSmoothingEnabled: false });
  context.drawImage(canvas, 0, 0, 1200, 1200);
  return large.toDataURL();
}

/**
 * @param {Picture} picture
 * @param {HTMLCanvasElement} canvas the cells
 * @param {(number | null)[]} query as shares of the axes
 * @param {ImageFormat} format
 */
export function mapImage(picture, canvas, [across, up], format) {
  const { spec, axes, marks, scale, isCurve } = picture;
  const { ink, panel, line, font } = theme();
  const { box, element: frame } = drawFrame(axes, SIZE, ZOOM);
  const { entries, columns } = drawLegend(picture);
  const [width, height] = [SIZE.width + COLUMN * columns + 2 * PADDING, SIZE.height + 2 * PADDING];
  const drawing = svg(
    "svg",
    { width, height, viewBox: `${-PADDING} ${-PADDING} ${width} ${height}` },
    svg("rect", { x: -PADDING, y: -PADDING, width, height, fill: panel }),
    svg("image", { ...box, href: enlarged(canvas), preserveAspectRatio: "none" }),
    svg("rect", { ...box, fill: "none", stroke: line }),
    frame,
    drawMarks(spec, marks, box, scale.range),
    isCurve && drawCurve(spec.map, axes, box),
    across !== null &&
      up !== null &&
      svg(
        "g",
        { transform: `translate(${pixelOf(box, across, up)})`, fill: "none" },
        svg("circle", { r: 9, stroke: panel, "stroke-width": 7 }),
        svg("circle", { r: 9, stroke: ink, "stroke-width": 3 }),
      ),
    svg(
      "g",
      { transform: `translate(${SIZE.width + PADDING})`, fill: ink, style: `font:13px ${font}` },
      entries,
    ),
  );
  return drawingImage(drawing, format);
}
