// Writes clspir.vsix with the program in it.
//
// Usage: npm run package [-- PROGRAM [TARGET]]
// The defaults are the release build and this machine's platform, such as `linux-x64`.
const fs = require("node:fs");
const path = require("node:path");
const { createVSIX } = require("@vscode/vsce");

const release = `../../target/release/clspir${process.platform === "win32" ? ".exe" : ""}`;
const [program = release, target = `${process.platform}-${process.arch}`] = process.argv.slice(2);

fs.rmSync("server", { recursive: true, force: true });
fs.cpSync(program, path.join("server", target.startsWith("win32") ? "clspir.exe" : "clspir"));
void createVSIX({
  target,
  packagePath: "clspir.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
