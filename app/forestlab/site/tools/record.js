// Records the replies that first pictures need. Each page's own script is run in a simulated browser,
// so the requests are the ones that it really makes.
/* global Deno, Blob, FormData, Response, TextDecoder, URL, console, setTimeout */
import { Window } from "happy-dom";
import { startEngine } from "./engine.js";

const MOST_WAITS = 2000;

/**
 * Writes each published file's stored form, and each reply, into `folder`.
 * Gives the replies' file names by address, and what the app refused.
 */
export async function record({ folder, published, pages, visits, ...options }) {
  const engine = await startEngine(options);
  const refusals = [];
  const notes = {};
  for (const file of published) {
    const reply = await publish(engine, file, folder);
    if (reply.detail) return { refusals: [[file.path, reply.detail]] };
    notes[file.name] = reply.notes;
  }
  const answered = new Map();
  const replies = {};
  for (const [page, link] of visits) {
    await visit(pages[page], link, async (request) => {
      if (!answered.has(request.url)) answered.set(request.url, engine.answer(request));
      const reply = await answered.get(request.url);
      if (reply.status !== 200) refusals.push([link, parse(reply).detail]);
      else if (!(request.url in replies)) {
        replies[request.url] = `${Object.keys(replies).length}.json`;
        Deno.writeFileSync(`${folder}/${replies[request.url]}`, reply.body);
      }
      return reply;
    });
  }
  return { replies, refusals, notes };
}

function parse({ status, body }) {
  const text = new TextDecoder().decode(body);
  return status === 500 ? { detail: text } : JSON.parse(text);
}

/** Upload a file as a visitor would, and then give it its name. */
async function publish({ answer, pyodide, uploads }, { kind, name, path, file_name }, folder) {
  const form = new FormData();
  form.append("file", new Blob([Deno.readFileSync(path)]), file_name);
  const encoded = new Response(form);
  const request = { method: "POST", url: `api/v1/${kind}`, headers: [...encoded.headers] };
  const reply = parse(await answer({ ...request, body: await encoded.bytes() }));
  if (reply.detail) return reply;
  const { payload } = uploads.get(reply.id);
  Deno.mkdirSync(`${folder}/disk/published/${kind}`, { recursive: true });
  Deno.writeFileSync(`${folder}/disk/published/${kind}/${name}`, payload);
  pyodide.FS.mkdirTree(`/published/${kind}`);
  pyodide.FS.writeFile(`/published/${kind}/${name}`, payload);
  pyodide.pyimport("forestlab.site.browser.host").application.cache_clear();
  return reply;
}

const PLAIN = { [Symbol.toPrimitive]: () => 0, then: undefined };
/** Stands in for what only draws, such as a canvas or Plotly: any use of it gives itself. */
const anything = new Proxy(function () {}, {
  get: (_, name) => (Object.hasOwn(PLAIN, name) ? PLAIN[name] : anything),
  set: () => true,
  apply: () => anything,
  construct: () => anything,
});

async function visit({ html, script }, link, answer) {
  const window = new Window({
    url: new URL(link, "http://site.invalid/").href,
    width: 1366,
    height: 768,
    console: { ...console, log() {} },
    settings: {
      enableJavaScriptEvaluation: true,
      suppressInsecureJavaScriptEnvironmentWarning: true,
      disableJavaScriptFileLoading: true,
      disableCSSFileLoading: true,
      handleDisabledFileLoadingAsSuccess: true,
      navigation: { disableChildFrameNavigation: true },
    },
  });
  window.document.write(html);
  window.HTMLCanvasElement.prototype.getContext = () => anything;
  Object.assign(window, {
    Plotly: anything,
    ImageData: anything,
    Path2D: anything,
    Response,
    Uint8Array,
  });
  window.forestlabEngine = {
    build: "",
    prepare() {},
    abandon() {},
    progress: () => ({}),
    submit: ({ request, onReply }) => answer(request).then(onReply),
  };
  window.eval(script);
  for (let waits = 0; !window.document.documentElement.hasAttribute("data-settled"); waits++) {
    if (waits > MOST_WAITS) throw new Error(`The page ${link} does not finish loading.`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  await window.happyDOM.close();
}
