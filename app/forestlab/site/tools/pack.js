// Compiles Python's files to the bytecode of Pyodide's own version, which saves seconds at each start.
import { URL, fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const COMPILE = `
import py_compile
from pathlib import Path

for source in list(Path("/files").rglob("*.py")):
    name = source.relative_to("/files")
    if name.match("anyio/__init__.py"):  # it reads its own source, to import its parts lazily
        continue
    py_compile.compile(source, source.with_suffix(".pyc"), name, doraise=True, optimize=optimize)
    source.unlink()
`;

/** Replaces each source file under `folder`. */
export async function compile({ folder, optimize }) {
  const pyodide = await loadPyodide({ indexURL: locate() });
  pyodide.mountNodeFS("/files", folder);
  pyodide.globals.set("optimize", optimize);
  pyodide.runPython(COMPILE);
}

/** The folder that Pyodide was downloaded to. */
export const locate = () => fileURLToPath(new URL(".", import.meta.resolve("pyodide")));
