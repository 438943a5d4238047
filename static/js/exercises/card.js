// One exercise: what is given, the questions, and the working a step at a time.
import { pageAddress } from "../core/host.js";
import { withParams } from "../core/link.js";
import { button, fill, h, setAttributes, setText, show, uniqueId } from "../ui/dom.js";

/** @typedef {Reply<"exercises">["exercises"][string]} Exercise */

/** A decimal with a point or a comma, a fraction or a percentage; NaN if it is none. @param {string} text */
function readNumber(text) {
  const plain = text.replaceAll("−", "-").replaceAll(",", ".").trim();
  const [, top, bottom = 1, percent] = /^([-+]?[\d.]+)(?: *\/ *([\d.]+))? *(%)?$/.exec(plain) ?? [];
  return Number(top) / Number(bottom) / (percent ? 100 : 1);
}

/** @param {Exercise["questions"][number]} question @param {() => void} onEnter */
function questionField({ text, form, answer, key, tolerance, choices = [] }, onEnter) {
  const [name, markId] = [uniqueId(), uniqueId()];
  const mark = h("span", { id: markId, class: "mark" });
  const inputs =
    form === "number"
      ? [h("input", { id: name, autocomplete: "off", "aria-describedby": markId })]
      : choices.map((value) =>
          h("input", { type: form === "one" ? "radio" : "checkbox", name, value }),
        );
  const element =
    form === "number"
      ? h("div", {}, h("label", { for: name }, text), inputs, mark)
      : h(
          "fieldset",
          { "aria-describedby": markId },
          h("legend", {}, text),
          inputs.map((input) => h("label", { class: "choice" }, input, input.value)),
          mark,
        );
  /** @param {string | null} state @param {string} words */
  function setMark(state, words) {
    setAttributes(element, { "data-state": state });
    setText(mark, words);
  }
  // Not a form, which a sandboxed frame may not submit.
  setAttributes(element, {
    class: "question",
    oninput: () => setMark(null, ""),
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && onEnter(),
  });

  /** Mark the answer, and say whether it is right. */
  function check(withKey = false) {
    const chosen = inputs.filter((input) => input.checked).map(({ value }) => value);
    const typed = readNumber(inputs[0].value);
    const given = form === "number" ? Number.isFinite(typed) : chosen.length > 0;
    const right =
      form === "number"
        ? Math.abs(typed - Number(answer)) <= tolerance + 1e-9
        : `${chosen}` === `${answer}`;
    if (right) setMark("right", "Right");
    else if (withKey) setMark(given ? "wrong" : "open", `The answer is ${key}`);
    else if (given) setMark("wrong", "Not yet");
    else
      setMark("open", form === "number" ? "Give a number, such as 0.375 or 3/8" : "Make a choice");
    return right;
  }
  return { element, check };
}

/** @param {Exercise["tables"][number]} table */
const givenTable = ({ caption, columns, rows }) =>
  h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": caption },
    h(
      "table",
      {},
      h("caption", {}, caption),
      h(
        "tr",
        {},
        columns.map((name) => h("th", { scope: "col" }, name)),
      ),
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );

/** Nested lists, from lines in depth-first order. @param {NonNullable<Exercise["tree"]>} lines */
function outline(lines) {
  const lists = [h("ul", { class: "outline", "aria-label": "The tree" })];
  lines.forEach(({ depth, answer, text }, at) => {
    const below = lines[at + 1]?.depth > depth && (lists[depth + 1] = h("ul"));
    lists[depth].append(
      h("li", {}, answer && h("i", {}, `${answer} `), h(below ? "b" : "span", {}, text), below),
    );
  });
  return lists[0];
}

/** "a^b" as a power. @param {string} line */
const arithmetic = (line) =>
  h(
    "p",
    { class: "line" },
    line.split(/\^(\d+)/).map((part, at) => (at % 2 ? h("sup", {}, part) : part)),
  );

/** @param {Exercise} exercise @param {number} number @param {string | null} theme */
export function exerciseCard(
  { title, prompt, tables, tree = [], questions, steps, lab },
  number,
  theme,
) {
  const fields = questions.map((question) => questionField(question, check));
  const score = h("span", { class: "note", role: "status" });
  const working = h("ol", { class: "working", "aria-live": "polite" });
  const reveal = button("Show the working", revealStep);
  const toLab = h(
    "a",
    { href: pageAddress("lab", withParams({ ...lab, theme })), target: "_blank", hidden: true },
    "See it in the lab",
  );

  function check() {
    const done = working.children.length === steps.length;
    setText(
      score,
      `${fields.filter((field) => field.check(done)).length} of ${fields.length} right`,
    );
  }
  function revealStep() {
    const { text, lines = [] } = steps[working.children.length];
    const shown = working.children.length + 1;
    working.append(h("li", {}, h("p", {}, text), lines.map(arithmetic)));
    fill(reveal, `Step ${shown + 1} of ${steps.length}`);
    if (shown < steps.length) return;
    check();
    show(toLab, true);
    toLab.focus();
    show(reveal, false);
  }

  return h(
    "section",
    { class: "exercise", "aria-label": title },
    h("h2", {}, h("span", {}, `${number} `), title),
    h("p", { class: "prompt" }, prompt),
    h("div", { class: "given" }, tables.map(givenTable), tree.length > 0 && outline(tree)),
    h(
      "div",
      {},
      fields.map(({ element }) => element),
      h("div", { class: "check" }, button("Check", check, { class: "primary" }), score),
      working,
      reveal,
      toLab,
    ),
  );
}
