// Installs clspir.vsix in code-server, and drives it in Chromium as a user would.
//
// Both programs must be on the PATH. The editor itself gets a PATH without `clspir`.
// Usage: npm test [-- SCREENSHOT.png]
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

const FILES = {
  "project/reverse.cl": `kernel void reverse(global float *values) {
    local float tile[64];
    size_t id = get_local_id(0);
    tile[id] = valeus[get_global_id(0)];
    values[get_global_id(0)] = tile[63 - id];
}

kernel void widen(global double *wide, global const float *narrow) {
    wide[get_global_id(0)] = clamp(narrow[get_global_id(0)], 0.0f, 1.0f);
}
`,
  "project/host.py": `import pyopencl as cl

SOURCE = """
kernel void scale(global float *data, float factor) {
    data[get_global_id(0)] *= fatcor;
}
"""
program = cl.Program(cl.create_some_context(), SOURCE).build()
`,
  "project/.vscode/settings.json": "{}",
  "data/User/settings.json": JSON.stringify({
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "extensions.ignoreRecommendations": true,
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
  }),
};

const searchPath = (process.env.PATH ?? "").split(path.delimiter);

/** @param {string} name */
function which(name) {
  const found = searchPath.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
  if (!found) {
    throw new Error(`${name} should be on the PATH, where tests/all.sh puts it`);
  }
  return found;
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} home
 */
async function session(page, home) {
  const { keyboard } = page;
  /** @type {(selector: string, hasText: string | RegExp) => import("playwright-core").Locator} */
  const find = (selector, hasText) => page.locator(selector, { hasText }).first();
  const problem = (/** @type {string} */ text) => find(".markers-panel .monaco-list-row", text);
  const code = (/** @type {string} */ text) => find(".editor-instance .view-line", text).waitFor();
  const pick = (/** @type {string} */ text) => find(".quick-input-list .monaco-list-row", text).click();
  const open = (/** @type {string} */ name) => find(".explorer-folders-view .monaco-list-row", name).dblclick();
  /**
   * A pop-up closes if the editor is still catching up with the last step, so the key is pressed until it stays.
   * @type {(key: string, popUp: import("playwright-core").Locator) => Promise<void>}
   */
  const summon = async (key, popUp) => {
    for (let attempts = 20; attempts > 0; attempts--) {
      await keyboard.press("Escape");
      await keyboard.press(key);
      if (await popUp.waitFor({ timeout: 6000 }).then(() => true, () => false)) {
        return;
      }
    }
    throw new Error(`${key} did not show ${popUp}`);
  };

  console.log("a kernel has its diagnostic");
  await open("reverse.cl");
  await page.locator('[id="status.problems"]').click();
  await problem("`valeus`").click();

  console.log("the fix applies");
  await problem("`valeus`").dblclick();
  await page.locator(".lightBulbWidget, .codicon-gutter-lightbulb").first().waitFor();
  await summon("Control+.", find(".action-widget .monaco-list-row", "values"));
  await keyboard.press("Enter");
  await problem("`valeus`").waitFor({ state: "detached" });

  console.log("a name is renamed");
  await summon("F2", page.locator(".rename-box input"));
  await page.locator(".rename-box input").fill("samples");
  await keyboard.press("Enter");
  await code("samples[get_global_id(0)] = tile");

  console.log("a kernel has its code lens");
  await find(".codelens-decoration", "256 bytes").waitFor();

  console.log("the device is switched");
  await find(".statusbar-item", "OpenCL C 1.2").click();
  await pick("Device");
  await pick("minimal-1.2");
  await problem("cl_khr_fp64").waitFor();
  await find(".statusbar-item", "minimal-1.2").waitFor();

  if (process.argv[2]) {
    await find(".codelens-decoration", " of ").waitFor();
    await page.locator(".editor-instance .view-line span span", { hasText: /^id$/ }).last().hover();
    await find(".monaco-hover", "work-item").waitFor();
    await page.screenshot({ path: process.argv[2] });
  }

  console.log("a built-in completes");
  await find(".editor-instance .view-line", "size_t id").click();
  await keyboard.press("End");
  await keyboard.type(" id = get_group_i");
  await summon("Control+Space", find(".suggest-widget .monaco-list-row.focused", "get_group_id"));
  await keyboard.press("Tab");
  await keyboard.type("0");
  await code("id = get_group_id(0)");

  console.log("a Python string has its diagnostic");
  await open("host.py");
  await problem("`fatcor`").waitFor();

  console.log("a program that does not start is explained");
  fs.writeFileSync(path.join(home, "project/.vscode/settings.json"), JSON.stringify({ "clspir.path": "missing/clspir" }));
  await find(".notification-list-item", "Cannot start clspir").waitFor();
}

async function main() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "clspir-"));
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    fs.writeFileSync(path.join(home, name), text);
  }
  const PATH = searchPath.filter((folder) => !fs.existsSync(path.join(folder, "clspir"))).join(path.delimiter);
  const env = { HOME: home, PATH, EXTENSIONS_GALLERY: "{}" };
  const common = ["--user-data-dir", path.join(home, "data"), "--extensions-dir", path.join(home, "extensions")];
  execFileSync(which("code-server"), [...common, "--install-extension", "clspir.vsix"], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  // code-server starts several processes, so it gets a process group that can be ended as a whole.
  const server = spawn(which("code-server"), [...common, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  let browser;
  try {
    let address;
    for await (const line of readline.createInterface({ input: server.stdout })) {
      if ((address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0])) {
        break;
      }
    }
    server.stdout.resume();
    browser = await chromium.launch({ executablePath: which("chromium") });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(120_000);
    await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    await page.goto(`${address}/?folder=${encodeURIComponent(path.join(home, "project"))}`);
    await session(page, home).catch(async (error) => {
      await page.screenshot({ path: "failure.png" });
      throw error;
    });
  } finally {
    await browser?.close();
    if (server.pid) {
      process.kill(-server.pid, "SIGKILL");
    }
    await exited;
    server.stdout.destroy();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

void main();
