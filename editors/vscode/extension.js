// Starts `clspir lsp`, and shows in the status bar how the current file is compiled.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { colorStrings, decorations, dimmed } = require("./decorations");
const { findServer } = require("./program");

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string | null} program
 * @property {string | null} variant
 * @property {string | null} device
 * @property {import("vscode-languageclient").Range[]} inactive
 */

const HOST_LANGUAGES = ["c", "cpp", "python", "rust"];

/** @type {LanguageClient | undefined} */
let client;
const statusItem = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);

/** @param {vscode.TextDocument} document */
const isHost = (document) => HOST_LANGUAGES.includes(document.languageId);

/** @param {vscode.ExtensionContext} context */
async function start(context) {
  const settings = vscode.workspace.getConfiguration("clspir");
  const languages = ["opencl", ...(settings.get("hostFiles") ? HOST_LANGUAGES : [])];
  client = new LanguageClient(
    "clspir",
    { command: await findServer(context), args: ["lsp", ...settings.get("options", [])] },
    {
      documentSelector: [
        ...languages.map((language) => ({ language, scheme: "file" })),
        { language: "opencl", scheme: "untitled" },
        { pattern: "**/clspir.toml", scheme: "file" },
      ],
      initializationOptions: { variant: settings.get("variant"), device: settings.get("device"), dimsInactive: true },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          next(uri, diagnostics);
          refresh(vscode.window.visibleTextEditors.filter(({ document }) => `${document.uri}` === `${uri}`));
        },
        provideDocumentSemanticTokens: (document, token, next) => (isHost(document) ? null : next(document, token)),
      },
    },
  );
  await client.start();
}

/** @param {Error} error */
async function reportFailure(error) {
  const advice = 'Set "clspir.path" to a clspir that runs here, or install the package of this extension for your platform.';
  if (await vscode.window.showErrorMessage(`Cannot start clspir: ${error.message}. ${advice}`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "clspir.path");
  }
}

/** @param {readonly vscode.TextEditor[]} editors */
function refresh(editors) {
  for (const editor of editors) {
    // The server rejects a document that it has not been given, such as the old side of a diff.
    decorate(editor).catch(() => {});
  }
}

/** @param {vscode.TextEditor} editor */
async function decorate(editor) {
  if (!client?.isRunning() || !(editor.document.languageId === "opencl" || isHost(editor.document))) {
    return;
  }
  const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
  /** @type {Status | null} */
  const status = await client.sendRequest("clspir/status", { uri });
  editor.setDecorations(dimmed, await client.protocol2CodeConverter.asRanges(status?.inactive ?? []));
  if (status && editor === vscode.window.activeTextEditor) {
    const parts = [`OpenCL C ${status.version}`, status.program, status.variant, status.device];
    statusItem.text = parts.filter(Boolean).join(" · ");
    statusItem.show();
  }
  if (isHost(editor.document)) {
    await colorStrings(client, editor);
  }
}

async function chooseWhatToSwitch() {
  const what = await vscode.window.showQuickPick(["Program", "Variant", "Device"], { title: "Switch" });
  if (!what || !client) {
    return;
  }
  const command = `clspir.select${what}`;
  /** @type {string[]} */
  const choices = await client.sendRequest("clspir/choices", { command });
  const name = await vscode.window.showQuickPick(choices, { title: what });
  if (name) {
    await vscode.commands.executeCommand(command, name);
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  // Restarts are chained, so that two never overlap.
  let started = Promise.resolve();
  const restart = () =>
    (started = started
      .then(deactivate)
      .then(() => start(context))
      .catch((error) => void reportFailure(error)));
  statusItem.command = "clspir.switch";
  context.subscriptions.push(
    ...decorations,
    statusItem,
    vscode.commands.registerCommand("clspir.restart", restart),
    vscode.commands.registerCommand("clspir.switch", chooseWhatToSwitch),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("clspir") && restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.window.onDidChangeActiveTextEditor(() => {
      statusItem.hide();
      refresh(vscode.window.visibleTextEditors);
    }),
  );
  await restart();
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

module.exports = { activate, deactivate };
