// Runs precompile.py in Pyodide, on the archives in this folder.
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/archives", process.cwd());
pyodide.runPython("import os; os.chdir('/archives')");
pyodide.pyimport("precompile").main();
