// Starts `clspir lsp`, dims inactive branches, and shows how the current file is read.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @typedef {{ version: string, variant: string | null, device: string | null, inactive: import("vscode-languageclient").Range[] }} Status */

/** @type {LanguageClient | undefined} */
let client;
const dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });
const statusItem = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);
const watcher = vscode.workspace.createFileSystemWatcher("**/*.{cl,clh,h,ocl}", false, true);

async function restart() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("clspir");
  client = new LanguageClient(
    "clspir",
    { command: settings.get("path", "clspir"), args: ["lsp", ...settings.get("options", [])] },
    {
      documentSelector: [
        { language: "opencl", scheme: "file" },
        { language: "opencl", scheme: "untitled" },
        { pattern: "**/clspir.toml", scheme: "file" },
      ],
      initializationOptions: { variant: settings.get("variant"), device: settings.get("device"), dimsInactive: true },
      synchronize: { fileEvents: watcher },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          next(uri, diagnostics);
          showStatus(vscode.window.visibleTextEditors.filter(({ document }) => `${document.uri}` === `${uri}`));
        },
      },
    },
  );
  await client.start();
}

/** @param {readonly vscode.TextEditor[]} editors */
function showStatus(editors) {
  if (vscode.window.activeTextEditor?.document.languageId !== "opencl") {
    statusItem.hide();
  }
  for (const editor of editors.filter(({ document }) => document.languageId === "opencl")) {
    // The server refuses a document that it has not been given, such as the old side of a diff.
    decorate(editor).catch(() => {});
  }
}

/** @param {vscode.TextEditor} editor */
async function decorate(editor) {
  if (!client?.isRunning()) {
    return;
  }
  const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
  /** @type {Status} */
  const status = await client.sendRequest("clspir/status", { uri });
  editor.setDecorations(dimmed, await client.protocol2CodeConverter.asRanges(status.inactive));
  if (editor === vscode.window.activeTextEditor) {
    statusItem.text = [`OpenCL C ${status.version}`, status.variant, status.device].filter(Boolean).join(" · ");
    statusItem.show();
  }
}

async function chooseWhatToSwitch() {
  const what = await vscode.window.showQuickPick(["Variant", "Device"], { title: "Switch" });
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
  statusItem.command = "clspir.switch";
  context.subscriptions.push(
    dimmed,
    statusItem,
    watcher,
    vscode.commands.registerCommand("clspir.restart", restart),
    vscode.commands.registerCommand("clspir.switch", chooseWhatToSwitch),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("clspir") && restart()),
    vscode.window.onDidChangeActiveTextEditor(() => showStatus(vscode.window.visibleTextEditors)),
  );
  await restart();
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

module.exports = { activate, deactivate };
