// The upload dialog: choose a file, check how it was read, and open it in the lab.
import { request } from "../../core/api.js";
import { HAS_SERVER } from "../../core/host.js";
import { withParams } from "../../core/link.js";
import { openDialog } from "../../ui/dialog.js";
import { button, fill, h, loadStyle, setAttributes, setText, show } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { problemBox } from "../../ui/problem.js";
import { createPreview } from "./preview.js";
import { receiptList, remember } from "./receipts.js";

await loadStyle("own-data.css");

const PREVIEW = "datasets/preview";
const MEGABYTE = 2 ** 20;
const PRIVACY = HAS_SERVER
  ? "Anyone with the link can see the data. You can delete it later from this browser."
  : "Your file stays in this browser. It is never sent anywhere, so links to it will not open for anyone else.";

/** @param {Lab} lab @param {File} [given] dropped or pasted */
export async function open(lab, given) {
  document.querySelector("dialog")?.close();
  const [body, notice, next] = [h("div"), h("div"), h("div")];
  const [status, meter] = [
    h("span", { role: "status" }),
    h("progress", { "aria-label": "Upload", hidden: true }),
  ];
  const footer = h(
    "div",
    { class: "upload-footer" },
    notice,
    h("div", { class: "row" }, status, meter, next),
  );
  const dialog = openDialog("Use your own data", body, footer);
  let flight = new AbortController();
  dialog.classList.add("upload");
  // Once a file has arrived it may be kept, so wait for the token that can delete it.
  let isBeingStored = false;
  dialog.addEventListener("close", () => isBeingStored || flight.abort());

  /** @param {string} message @param {() => unknown} [retry] */
  const complain = (message, retry) => fill(notice, problemBox(message, { "Try again": retry }));
  /** @param {string} text @param {number | null} [share] null if unknown */
  function report(text, share) {
    setText(status, text);
    show(meter, share !== undefined);
    setAttributes(meter, { value: share });
  }

  /**
   * Drops the post before it. Gives null on failure, which it shows.
   * @param {string} path @param {File} file @param {Params} fields @param {() => unknown} retry
   */
  async function post(path, file, fields, retry) {
    flight.abort();
    const { signal } = (flight = new AbortController());
    const body = new FormData();
    for (const [name, value] of withParams(fields)) body.append(name, value);
    body.append("file", file);
    function onSent(/** @type {number} */ share) {
      isBeingStored = share === 1 && path !== PREVIEW;
      report(share < 1 ? "Sending…" : "Reading…", share < 1 ? share : null);
    }
    fill(notice);
    onSent(HAS_SERVER ? 0 : 1);
    const call = { method: "POST", body, signal, onSent };
    const reply = await request(path, undefined, call).catch((error) => {
      if (!signal.aborted)
        complain(error.message, !error.status || error.status >= 500 ? retry : undefined);
      return null;
    });
    if (!signal.aborted) report("");
    return reply;
  }

  /** The page's own progress takes over while the trees grow. @param {{kind: string, id: string}} upload */
  function visit({ kind, id }) {
    dialog.close();
    lab.set({ dataset: null, model: null, [kind]: id });
  }

  /** @param {File} file */
  function take(file) {
    const kind = /\.json$/i.test(file.name) ? "model" : "dataset";
    const most = kind === "model" ? limits.max_model_mb : limits.max_upload_mb;
    if (file.size > most * MEGABYTE) {
      const size = number(Math.ceil((100 * file.size) / MEGABYTE) / 100, 6);
      return void complain(`“${file.name}” is ${size} MB, and the limit is ${count(most)} MB.`);
    }
    const preview = createPreview(look);
    const go = button(HAS_SERVER ? "Upload and open" : "Open", store, { class: "primary" });
    /** @type {import("./preview.js").Preview | null} */
    let latest = null;

    async function look() {
      go.disabled = true;
      const asking = post(PREVIEW, file, preview.chosen, look);
      const { signal } = flight;
      const reply = await asking;
      if (signal.aborted) return;
      preview.draw((latest = reply ?? latest));
      show(preview.element, true);
      if (reply?.question) fill(notice, preview.ask(reply.question));
      else if (reply?.problem) complain(reply.problem.detail);
      go.disabled = !reply || Boolean(reply.problem);
    }
    async function store() {
      go.disabled = body.inert = true;
      const reply = await post(`${kind}s`, file, preview.chosen, store);
      go.disabled = body.inert = false;
      if (!reply) return;
      const { id, title = file.name, delete_token: token } = reply;
      remember({ kind, id, title, token, date: new Date().toISOString() });
      if (dialog.open) visit({ kind, id });
    }

    const another = button("Choose another file", welcome);
    show(preview.element, false);
    fill(notice);
    fill(body, h("div", { class: "bar" }, h("b", {}, file.name), another), preview.element);
    fill(
      next,
      h(
        "p",
        { class: "note" },
        kind === "model" && "A model file holds its training rows. ",
        PRIVACY,
      ),
      go,
    );
    (kind === "model" ? go : another).focus();
    return kind === "dataset" && look();
  }

  function welcome() {
    flight.abort();
    const input = h("input", {
      type: "file",
      hidden: true,
      onchange: () => {
        const [file] = input.files ?? [];
        input.value = "";
        if (file) take(file);
      },
    });
    const choose = button("Choose a file", () => input.click(), { class: "primary" });
    const {
      max_upload_mb: size,
      max_rows: rows,
      max_columns: columns,
      max_classes: classes,
    } = limits;
    const zone = h(
      "div",
      { class: "zone" },
      h(
        "p",
        {},
        "Drop a CSV, TSV, Excel or ARFF table anywhere on the page, or a model saved as JSON.",
      ),
      choose,
      input,
      h("textarea", {
        class: "paste",
        rows: 1,
        "aria-label": "Paste a table",
        placeholder: "or paste cells here",
      }),
      h(
        "p",
        { class: "note" },
        `Up to ${count(size)} MB, ${count(rows)} rows, ${count(columns)} columns and ${classes} classes. ${PRIVACY}`,
      ),
    );
    const off = h(
      "p",
      {},
      "Uploads are switched off on this server. You can still draw your own points, with Draw.",
    );
    report("");
    for (const part of [notice, next]) fill(part);
    fill(body, limits.uploads ? zone : off, receiptList(lab, visit, report));
    choose.focus();
  }

  const limits = await request("limits").catch(
    (error) => void complain(error.message, () => open(lab, given)),
  );
  if (!limits) return;
  welcome();
  if (given && limits.uploads) await take(given);
}
