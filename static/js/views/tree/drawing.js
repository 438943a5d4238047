// A laid-out tree as SVG. Colours are attributes, so that a download looks the same.
import { hasBootstrap, sizePhrase, treesAdd, voteLabel, votePhrase } from "../../core/wording.js";
import { svg } from "../../ui/dom.js";
import { clip, plural, ruleText } from "../../ui/format.js";
import { classColor, classShape, signedColor, theme, tint, valueColor } from "../../ui/theme.js";

const HEIGHT = 38;
const LEVEL = 58;
const PADDING = 6;

/** @typedef {import("./layout.js").Placed} Placed */

/** @param {Snapshot} snapshot @param {TreeNode} node */
const nodeText = (snapshot, node) =>
  `${node.rule ? ruleText(node.rule) : `Leaf: ${votePhrase(snapshot, node.vote)}`}; ${sizePhrase(node)}${node.reason ? `. ${node.reason}` : ""}`;

/** A long rule loses letters from its feature's name first, so that its test stays true. @param {Snapshot} snapshot @param {TreeNode} node */
function shortRule({ dataset }, node) {
  const { name } = dataset.features[node.feature ?? 0];
  const test = ` ${ruleText(node.test ?? "")}`;
  return clip(name, Math.max(9, 26 - test.length)) + clip(test, 24);
}

/** The strip along a node's foot: its mix of classes. @param {number[]} counts @param {number} width */
function mixStrip(counts, width) {
  const unit = (width - 12) / (counts.reduce((sum, one) => sum + one, 0) || 1);
  let end = 6 - width / 2;
  return counts.map((one, at) => {
    end += one * unit;
    return (
      one > 0 &&
      svg("rect", {
        x: end - one * unit,
        y: HEIGHT - 6,
        width: one * unit,
        height: 3,
        fill: classColor(at),
      })
    );
  });
}

/**
 * @param {Snapshot} snapshot
 * @param {Placed[]} order
 * @param {Set<number>} lit the nodes on the query's path
 */
export function drawTree(snapshot, order, lit) {
  const { ink, muted, panel, line, font } = theme();
  const { classes, target_range: range } = snapshot.dataset;
  const isClass = classes && !treesAdd(snapshot);
  const titles = order.map(({ node }) =>
    node.rule ? shortRule(snapshot, node) : clip(voteLabel(snapshot, node.vote), 20),
  );
  const width = Math.max(88, 18 + 6.6 * Math.max(...titles.map(({ length }) => length)));
  const reach = Math.max(...order.map(({ node }) => Math.abs(node.vote)));
  /** @param {Placed} placed */
  const centre = ({ x, node }) => [
    PADDING + width / 2 + x * (width + 10),
    PADDING + node.depth * LEVEL,
  ];

  /** @param {TreeNode} node */
  function leafColor({ vote }) {
    if (treesAdd(snapshot)) return tint(signedColor(vote, reach), 0.5);
    return range ? tint(valueColor(vote, range), 0.3) : tint(classColor(vote), 0.2);
  }

  /** @param {Placed} placed */
  function edges(placed) {
    const [x, y] = centre(placed);
    return placed.children.map((child, side) => {
      const [toX, toY] = centre(child);
      const on = lit.has(child.node.node);
      const middle = (y + HEIGHT + toY) / 2;
      const turn = side ? 6 : -6;
      const d = `M${x} ${y + HEIGHT}V${middle}H${toX - turn}q${turn} 0 ${turn} 6V${toY}`;
      const word = {
        x: toX + turn * 0.9,
        y: toY - 4,
        "text-anchor": side ? "start" : "end",
        "font-size": 10,
        fill: muted,
      };
      return svg(
        "g",
        { class: on && "lit" },
        svg("path", {
          d,
          fill: "none",
          stroke: on ? ink : tint(muted, 0.5),
          "stroke-width": on ? 2.2 : 1,
        }),
        svg("text", word, side ? "no" : "yes"),
      );
    });
  }

  /** @param {Placed} placed @param {number} at */
  function box(placed, at) {
    const { node, children } = placed;
    const on = lit.has(node.node);
    const isLeaf = node.rule === null;
    const glyph = isLeaf && isClass;
    const outline = {
      x: -width / 2,
      width,
      height: HEIGHT,
      rx: isLeaf ? 10 : 4,
      "stroke-width": on ? 2 : 1,
    };
    const glyphAt = -Math.min(width / 2 - 10, 3.3 * titles[at].length + 4);
    return svg(
      "g",
      {
        transform: `translate(${centre(placed)})`,
        class: on ? "node lit" : "node",
        "data-node": node.node,
        role: "treeitem",
        tabindex: -1,
        "aria-level": node.depth + 1,
        "aria-expanded": isLeaf ? null : children.length > 0,
      },
      svg("title", {}, nodeText(snapshot, node), on && " (on the query’s path)"),
      svg("rect", {
        ...outline,
        class: "box",
        fill: isLeaf ? leafColor(node) : panel,
        stroke: on ? ink : tint(muted, 0.45),
      }),
      glyph &&
        svg("path", {
          d: classShape(node.vote),
          fill: classColor(node.vote),
          transform: `translate(${glyphAt} 11.5) scale(.75)`,
        }),
      svg(
        "text",
        { x: glyph ? 5 : 0, y: 15.5, fill: ink, "font-size": 12, "font-weight": on ? 650 : 500 },
        titles[at],
      ),
      svg(
        "text",
        { y: 28, fill: isLeaf ? ink : muted, "font-size": 10 },
        plural(node.draws, hasBootstrap(snapshot) ? "draw" : "row"),
      ),
      isClass && node.class_counts && mixStrip(node.class_counts, width),
      !isLeaf &&
        svg(
          "g",
          {
            class: "fold",
            opacity: children.length ? 0 : 1,
            transform: `translate(0 ${HEIGHT + 9})`,
          },
          svg("rect", { x: -15, y: -12, width: 30, height: 30, fill: "transparent" }),
          svg("circle", { r: 6.5, fill: panel, stroke: children.length ? line : muted }),
          svg("path", { d: children.length ? "M-3 0h6" : "M-3 0h6M0-3v6", stroke: ink }),
        ),
    );
  }

  const centres = order.map(centre);
  const size = {
    width: Math.max(...centres.map(([x]) => x)) + width / 2 + PADDING,
    height: Math.max(...centres.map(([, y]) => y)) + HEIGHT + 22,
  };
  // The stylesheet fits it to its pane within limits of this size, and it pans beyond them.
  const style = `background:${panel};--width:${size.width}px;--height:${size.height}px`;
  // Lit edges go last, over the stem that two branches share.
  const branches = order
    .flatMap(edges)
    .sort((one, other) => one.classList.length - other.classList.length);
  return svg(
    "svg",
    {
      ...size,
      role: "tree",
      "aria-label": `Tree ${snapshot.picked}`,
      "font-family": font,
      "text-anchor": "middle",
      viewBox: `0 0 ${size.width} ${size.height}`,
      style,
    },
    svg("g", { "aria-hidden": true }, branches),
    order.map(box),
  );
}
