// Records the replies that first pictures need. Each page's own script is run in a simulated browser,
// so the requests are the ones that it really makes.
/* global Deno, Blob, FormData, Response, TextDecoder, URL, addEventListener, console, setTimeout */
import { Window } from "happy-dom";
import { startEngine } from "./engine.js";

const SLOW_TURNS = 12;
const MOST_TURNS = 5000;

/**
 * Writes each published file's stored form, and each reply, into `folder`.
 * Gives the replies' file names by address, and what the app refused.
 */
export async function record({ folder, published, pages, visits, ...options }) {
  const engine = await startEngine(options);
  // The simulation lacks parts of a browser. A page that trips on one has usually asked by then.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    console.warn("While recording:", event.reason?.stack ?? event.reason);
  });
  const refusals = [];
  const notes = {};
  for (const file of published) {
    const reply = await publish(engine, file, folder);
    if (reply.detail) return { refusals: [[file.path, reply.detail]] };
    notes[file.name] = reply.notes;
  }
  const answered = new Map();
  const replies = {};
  for (const [page, link, conditions] of visits) {
    await visit(pages[page], link, conditions, async (request) => {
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

/** No style sheet is loaded, and a page that finds no colours keeps looking for them. */
const STYLE = {
  color: "rgb(0, 0, 0)",
  fontFamily: "serif",
  fontSize: "16px",
  getPropertyValue: () => "",
};
const PLAIN = {
  [Symbol.toPrimitive]: () => 0,
  then: undefined,
  width: 50,
  data: new Uint8Array(2 ** 22),
};
/** Stands in for what only draws, such as a canvas or Plotly: any use of it gives itself. */
const anything = new Proxy(function () {}, {
  get: (_, name) => (Object.hasOwn(PLAIN, name) ? PLAIN[name] : anything),
  set: () => true,
  apply: () => anything,
  construct: () => anything,
});

/** Answers a widget as embed.js does. */
function listeningParent(window) {
  const data = { subject: "forestlab.listen" };
  const source = {
    postMessage({ subject }) {
      const event = new window.MessageEvent("message", { data, source });
      if (subject === "forestlab.ready") turns(1).then(() => window.dispatchEvent(event));
    },
  };
  return source;
}

/** Waits are counted in turns of the event loop, so their order is the same on a slow machine. */
async function turns(count) {
  for (let turn = 0; turn < count; turn++) await new Promise((resolve) => setTimeout(resolve));
}

/**
 * What a page asks for may depend on whether its "styles" or its "replies" are the `slower`, and on
 * whether it `isHeard`: a widget asks for its prediction if the page that holds it listens.
 */
async function visit({ html, script }, link, { slower, isHeard }, answer) {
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
    },
  });
  // Each frame has a visit of its own.
  window.document.write(html.replace(/<iframe.*?<\/iframe>/gs, ""));
  window.HTMLCanvasElement.prototype.getContext = () => anything;
  for (const [name, value] of Object.entries({ clientWidth: 640, clientHeight: 440 }))
    Object.defineProperty(window.HTMLElement.prototype, name, { value, configurable: true });
  if (isHeard) Object.defineProperty(window, "parent", { value: listeningParent(window) });
  Object.assign(window, {
    origin: window.location.origin,
    getComputedStyle: () => STYLE,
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
    submit: ({ request, onReply }) =>
      turns(slower === "replies" ? SLOW_TURNS : 1)
        .then(() => answer(request))
        .then(onReply),
  };
  const { head } = window.document;
  const load = head.append.bind(head);
  head.append = (element) => turns(slower === "styles" ? SLOW_TURNS : 1).then(() => load(element));
  // Reading a global of the simulation is slow, and a map reads this one for each of its pixels.
  window.eval(`((Math) => {${script}})(Math)`);
  for (let waits = 0; !window.document.documentElement.hasAttribute("data-settled"); waits++) {
    if (waits > MOST_TURNS) throw new Error(`The page ${link} does not finish loading.`);
    await turns(1);
  }
  await window.happyDOM.close();
}
