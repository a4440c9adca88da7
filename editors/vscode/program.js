// Finds the clspir program.
const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "clspir.exe" : "clspir";

/** The project's Python environments. The Python extension's choice comes first, if that extension is running. */
async function pythonEnvironments() {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const python = vscode.extensions.getExtension("ms-python.python");
  const environments = python?.isActive ? python.exports?.environments : undefined;
  const selected = await environments?.resolveEnvironment(environments.getActiveEnvironmentPath(folders[0]?.uri));
  const conventional = folders.flatMap(({ uri }) => [".venv", "venv"].map((name) => path.join(uri.fsPath, name)));
  return [selected?.executable.sysPrefix, ...conventional].filter(Boolean);
}

/**
 * The programs to try, in order. A workspace that is not trusted cannot supply one: VS Code withholds its
 * `clspir.path`, and its Python environments are left out here.
 * @param {vscode.ExtensionContext} context
 */
async function candidates(context) {
  const setting = vscode.workspace.getConfiguration("clspir").get("path", "");
  if (setting) {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
    return [path.basename(setting) === setting ? setting : path.resolve(folder, setting)];
  }
  const environments = vscode.workspace.isTrusted ? await pythonEnvironments() : [];
  const installed = environments.map((prefix) => path.join(prefix, IS_WINDOWS ? "Scripts" : "bin", PROGRAM));
  const bundled = context.asAbsolutePath(path.join("server", PROGRAM));
  return [...[...installed, bundled].filter((program) => existsSync(program)), PROGRAM];
}

/**
 * The first candidate that runs. If none does, the error names each one and the cause.
 * @param {vscode.ExtensionContext} context
 */
async function findServer(context) {
  const failures = [];
  for (const program of await candidates(context)) {
    try {
      // Windows searches the current folder before the PATH, so that must not be the workspace.
      await promisify(execFile)(program, ["--version"], { cwd: context.extensionPath });
      return program;
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      failures.push(`${program} (${code === "ENOENT" ? "not found" : message.trim()})`);
    }
  }
  throw new Error(`tried ${failures.join(", ")}`);
}

module.exports = { findServer };
