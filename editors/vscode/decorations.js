// Dims inactive branches, and colours the kernels in a host file's strings.
//
// VS Code shows the semantic tokens of only one provider, which in a host file should be that language's own server.
// So this extension's tokens are drawn as decorations there.
const vscode = require("vscode");

/** @typedef {import("vscode-languageclient/node").LanguageClient} LanguageClient */

const dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });

/** Each colour that package.json contributes, with its token types. */
const colors = Object.entries({
  "clspir.comment": ["comment"],
  "clspir.function": ["function"],
  "clspir.keyword": ["keyword", "macro"],
  "clspir.number": ["number", "enumMember"],
  "clspir.type": ["type", "struct", "enum"],
  "clspir.variable": ["variable", "parameter", "property", "label"],
  "editor.foreground": ["operator"],
}).map(([id, types]) => ({
  types,
  decoration: vscode.window.createTextEditorDecorationType({ color: new vscode.ThemeColor(id) }),
}));

/**
 * @param {LanguageClient} client
 * @param {vscode.TextEditor} editor
 */
async function colorStrings(client, editor) {
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
  /** @type {{ data: number[] } | null} */
  const tokens = await client.sendRequest("textDocument/semanticTokens/full", { textDocument });
  const legend = client.initializeResult?.capabilities.semanticTokensProvider?.legend.tokenTypes ?? [];
  const data = tokens?.data ?? [];
  /** @type {{ type: string, range: vscode.Range }[]} */
  const decoded = [];
  for (let index = 0, line = 0, column = 0; index < data.length; index += 5) {
    const [lineDelta, columnDelta, length, type] = data.slice(index, index + 4);
    line += lineDelta;
    column = lineDelta === 0 ? column + columnDelta : columnDelta;
    decoded.push({ type: legend[type], range: new vscode.Range(line, column, line, column + length) });
  }
  for (const { types, decoration } of colors) {
    editor.setDecorations(decoration, decoded.filter(({ type }) => types.includes(type)));
  }
}

module.exports = { colorStrings, dimmed, decorations: [dimmed, ...colors.map(({ decoration }) => decoration)] };
