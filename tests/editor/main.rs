//! `clspir lsp`, driven as an editor drives it.

mod analyses;
mod capabilities;
mod completion;
mod config;
mod diagnostics;
mod hosts;
mod navigation;
mod protocol;
mod random;
mod rename;
mod rename_project;
mod structure;

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only so that a server that hangs fails its test.
const TIMEOUT: Duration = Duration::from_secs(120);
/// Stands for the cursor in a text.
const CURSOR: char = '‸';

struct Editor {
    folder: TempDir,
    server: Child,
    incoming: Receiver<Value>,
    count: i64,
    /// The server's.
    capabilities: Value,
    /// The latest `publishDiagnostics` for each URI.
    published: HashMap<String, Value>,
    versions: HashMap<String, i64>,
    /// The text of each `window/showMessage` so far.
    warnings: Vec<String>,
}

impl Editor {
    /// A server that has not been initialised, in a folder with `files`.
    fn launch(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("clspir é ").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, incoming), mut output) = (channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let editor = Self {
            folder,
            server,
            incoming,
            count: 0,
            capabilities: Value::Null,
            published: HashMap::new(),
            versions: HashMap::new(),
            warnings: Vec::new(),
        };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        editor
    }

    fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut editor = Self::launch(files);
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.capabilities = editor.request("initialize", params).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    fn new(files: &[(&str, &str)]) -> Self {
        let document = json!({
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            "publishDiagnostics": { "relatedInformation": true },
        });
        Self::with_capabilities(files, json!({ "textDocument": document }))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// A name with a colon is a URI already.
    fn uri(&self, name: &str) -> String {
        let path = self.path(name).to_str().unwrap().replace('\\', "/").replace(' ', "%20").replace('é', "%C3%A9");
        if name.contains(':') { name.to_owned() } else { format!("file:///{}", path.trim_start_matches('/')) }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.write(&frame(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()));
    }

    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.incoming.recv_timeout(TIMEOUT).expect("the server should answer");
            assert!(!message.to_string().contains("bug in clspir"), "{message}");
            if message["method"] == "textDocument/publishDiagnostics" {
                self.published.insert(message["params"]["uri"].as_str().unwrap().into(), message["params"].clone());
            }
            if message["method"] == "window/showMessage" {
                self.warnings.push(message["params"]["message"].as_str().unwrap().into());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.count += 1;
        let id = self.count;
        self.write(&frame(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()));
        let mut reply = self.until(|reply| reply["id"] == id && reply["method"].is_null());
        if reply["error"].is_null() { Ok(reply["result"].take()) } else { Err(reply["error"].take()) }
    }

    /// Opens the document, or replaces its text.
    fn set(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        if self.versions.contains_key(&uri) {
            return self.change(name, json!([{ "text": text }]));
        }
        self.versions.insert(uri.clone(), 1);
        let language = match name.rsplit('.').next().unwrap() {
            "py" => "python",
            "rs" => "rust",
            host @ ("c" | "cpp" | "toml") => host,
            _ => "opencl",
        };
        let document = json!({ "uri": uri, "version": 1, "languageId": language, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, changes: Value) {
        let uri = self.uri(name);
        let version = self.versions[&uri] + 1;
        self.versions.insert(uri.clone(), version);
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    /// Those of the document's current version.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        while self.published.get(&uri).is_none_or(|params| params["version"] != self.versions[&uri]) {
            self.until(|_| true);
        }
        list(&self.published[&uri]["diagnostics"]).to_vec()
    }

    /// The diagnostics that are published next for a file.
    fn next_diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        list(&self.until(|message| message["params"]["uri"] == uri)["params"]["diagnostics"]).to_vec()
    }

    /// Sets a text that holds the [`CURSOR`], and asks there.
    fn ask_with(&mut self, name: &str, text: &str, method: &str, mut params: Value) -> Result<Value, Value> {
        let (before, after) = text.split_once(CURSOR).unwrap();
        self.set(name, &format!("{before}{after}"));
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = position(before, false);
        self.request(&format!("textDocument/{method}"), params)
    }

    fn ask(&mut self, text: &str, method: &str) -> Value {
        self.ask_with("a.cl", text, method, json!({})).unwrap()
    }

    /// Each semantic token of a text as `TEXT TYPE`.
    fn tokens(&mut self, name: &str, text: &str) -> String {
        let tokens = self.ask_with(name, &format!("{CURSOR}{text}"), "semanticTokens/full", json!({})).unwrap();
        let (types, mut line, mut column) =
            (&self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"], 0, 0);
        let describe = |token: &[Value]| {
            let [down, along, length, kind, _] = std::array::from_fn(|index| token[index].as_u64().unwrap() as usize);
            (line, column) = (line + down, if down == 0 { column + along } else { along });
            format!("{} {}", &text.lines().nth(line).unwrap()[column..][..length], types[kind].as_str().unwrap())
        };
        list(&tokens["data"]).chunks(5).map(describe).collect::<Vec<_>>().join(", ")
    }

    /// The code actions for a line, counted from 0.
    fn code_actions(&mut self, name: &str, line: usize) -> Value {
        let (at, document) = (json!({ "line": line, "character": 0 }), json!({ "uri": self.uri(name) }));
        let params =
            json!({ "textDocument": document, "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params).unwrap()
    }

    /// As `FILE:LINE:COLUMN`, counted from 1.
    fn place(&self, location: &Value) -> String {
        let name = location["uri"].as_str().unwrap().strip_prefix(&self.uri("")).unwrap();
        format!("{name}:{}", start(&location["range"]))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn frame(body: &str) -> Vec<u8> {
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn strings<'a>(items: &'a [Value], key: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[key].as_str().unwrap()).collect()
}

/// As `LINE:COLUMN`, counted from 1.
fn start(range: &Value) -> String {
    let [line, column] = ["line", "character"].map(|key| range["start"][key].as_u64().unwrap() + 1);
    format!("{line}:{column}")
}

/// The position after `before`.
fn position(before: &str, is_utf8: bool) -> Value {
    let before = before.replace("\r\n", "\n");
    let last = before.rsplit(['\n', '\r']).next().unwrap();
    let character = if is_utf8 { last.len() } else { last.encode_utf16().count() };
    json!({ "line": before.matches(['\n', '\r']).count(), "character": character })
}

/// `text` after `edits`, whose positions count UTF-16.
fn apply(text: &str, edits: &Value) -> String {
    let offset = |wanted: &Value| {
        (0..=text.len()).rfind(|&at| text.get(..at).is_some_and(|before| position(before, false) == *wanted))
    };
    let mut edits: Vec<_> = list(edits)
        .iter()
        .map(|edit| (["start", "end"].map(|end| offset(&edit["range"][end]).unwrap()), edit))
        .collect();
    edits.sort_by_key(|&(ends, _)| std::cmp::Reverse(ends));
    let mut text = text.to_owned();
    edits
        .into_iter()
        .for_each(|([start, end], edit)| text.replace_range(start..end, edit["newText"].as_str().unwrap()));
    text
}
