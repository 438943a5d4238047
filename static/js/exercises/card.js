// One exercise: what is given, the questions, and the working a step at a time.
import { pageAddress } from "../core/host.js";
import { withParams } from "../core/link.js";
import { button, fill, h, setAttributes, setText, show, uniqueId } from "../ui/dom.js";
import { readNumber } from "./arithmetic.js";
import { recall, remember } from "./memory.js";

/** @typedef {Reply<"exercises">["exercises"][string]} Exercise */

const HALF_LAST_DECIMAL = 0.0005;
/** @param {number} typed @param {number} right @param {number} tolerance */
const isNear = (typed, right, tolerance) => Math.abs(typed - right) <= tolerance + 1e-9;

/** A sandboxed frame may not open tabs, so there the lab takes the frame's place. @param {MouseEvent} event */
function openFromFrame(event) {
  const { href } = /** @type {HTMLAnchorElement} */ (event.currentTarget);
  event.preventDefault();
  if (!open(href)) location.assign(href);
}

/** @param {Exercise["questions"][number]} question @param {string} place where its answer is remembered @param {() => void} onEnter */
function questionField(question, place, onEnter) {
  const { text, form, answer, key, tolerance, choices, also_right } = question;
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
  const entered = () =>
    inputs.filter((input) => form === "number" || input.checked).map(({ value }) => value);
  const earlier = recall(place);
  if (form === "number") inputs[0].value = earlier[0] ?? "";
  else for (const input of inputs) input.checked = earlier.includes(input.value);

  // Not a form, which a sandboxed frame may not submit.
  setAttributes(element, {
    class: "question",
    oninput() {
      setMark(null, "");
      remember(place, entered());
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && onEnter(),
  });

  /** Mark the answer, and say whether it is right. */
  function check(withKey = false) {
    const chosen = entered();
    const typed = readNumber(inputs[0].value);
    const given = form === "number" ? Number.isFinite(typed) : chosen.length > 0;
    const right =
      form === "number"
        ? isNear(typed, Number(answer), tolerance) ||
          also_right.some((other) => isNear(typed, other, HALF_LAST_DECIMAL))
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
const workingLine = (line) =>
  h(
    "p",
    { class: "line" },
    line.split(/\^(\d+)/).map((part, at) => (at % 2 ? h("sup", {}, part) : part)),
  );

/** @param {Exercise} exercise @param {{seed: number, number: number, theme: string | null}} context */
export function exerciseCard(exercise, { seed, number, theme }) {
  const { title, prompt, tables, tree, questions, steps, lab } = exercise;
  const fields = questions.map((question, at) =>
    questionField(question, `${seed} ${title} ${at}`, check),
  );
  const score = h("span", { class: "note", role: "status" });
  const working = h("ol", { class: "working", "aria-live": "polite" });
  const reveal = button("Show the working", revealStep);
  const toLab = h(
    "a",
    {
      href: pageAddress("lab", withParams({ ...lab, theme })),
      target: "_blank",
      hidden: true,
      onclick: parent === window ? null : openFromFrame,
    },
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
    working.append(h("li", {}, h("p", {}, text), lines.map(workingLine)));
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
