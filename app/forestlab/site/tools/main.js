// The build's steps that need JavaScript. Its one argument is a JSON file, {step, ...options}, which
// it overwrites with the step's result.
/* global Deno */
const STEPS = {
  locate: "./pack.js",
  compile: "./pack.js",
  bundle: "./bundle.js",
  rehearse: "./engine.js",
  record: "./record.js",
};

const [file] = Deno.args;
const { step, ...options } = JSON.parse(await Deno.readTextFile(file));
const result = await (await import(STEPS[step]))[step](options);
await Deno.writeTextFile(file, JSON.stringify(result ?? null));
Deno.exit(0);
