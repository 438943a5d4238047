// The lab page.
import { PRESENT_PARAMS, isPresenting } from "./actions/present/slides.js";
import { mount as actions } from "./panels/actions.js";
import { mount as answer } from "./panels/answer.js";
import { mount as dock } from "./panels/dock.js";
import { startLab } from "./panels/index.js";
import { mount as path } from "./panels/path.js";
import { mount as scores } from "./panels/scores.js";
import { mount as task } from "./panels/task.js";
import { show, watcher } from "./ui/dom.js";

/** Where there is no room for the rail. lab.css has the same query. */
const cramped = matchMedia("(width < 900px) or (height < 480px)");

const lab = startLab({ params: PRESENT_PARAMS }, { actions, answer, dock, path, scores, task });
const [rail, glance] = document.querySelectorAll(".rail, .glance");
const changed = watcher();

function arrange() {
  const isDocked = cramped.matches || isPresenting(lab);
  const hasGlance = !isDocked && lab.link.has("view");
  if (!changed(isDocked, hasGlance)) return;
  rail.classList.toggle("docked", isDocked);
  show(glance, hasGlance);
  lab.refresh();
}
cramped.addEventListener("change", arrange);
lab.listen(arrange);
arrange();
