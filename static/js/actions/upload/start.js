// A file dropped anywhere, or a table pasted outside a box, starts an upload.
import { track } from "../../core/activity.js";

/** @param {Lab} lab */
export function start(lab) {
  /** @param {Event} event @param {File | undefined} file */
  function take(event, file) {
    if (!file) return;
    event.preventDefault();
    track(import("./index.js").then((upload) => upload.open(lab, file)));
  }
  const outline = (/** @type {boolean} */ on) => {
    document.body.style.cssText = on
      ? "min-height:100vh;outline:4px dashed var(--accent);outline-offset:-4px"
      : "";
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    outline(true);
  });
  addEventListener("dragleave", () => outline(false));
  addEventListener("drop", (event) => {
    outline(false);
    take(event, event.dataTransfer?.files[0]);
  });
  addEventListener("paste", (event) => {
    if (event.target instanceof Element && event.target.matches("input, textarea:not(.paste)"))
      return;
    // Spreadsheets copy a picture of the cells too, so text goes first.
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = [...(event.clipboardData?.files ?? [])].find(
      ({ type }) => !type.startsWith("image/"),
    );
    take(event, /[\r\n]/.test(text.trim()) ? new File([text], "Pasted table") : file);
  });
}
