// What the model is asked, and what to try.
import { taskQuestion, taskHint } from "../core/wording.js";
import { fill, h, setText } from "../ui/dom.js";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [question, hint] = [h("h2"), h("p")];
  fill(root, question, hint);
  return {
    update(snapshot) {
      setText(question, taskQuestion(snapshot));
      setText(hint, lab.tool ? "Draw on the map, and the model learns again." : taskHint(snapshot));
    },
  };
}
