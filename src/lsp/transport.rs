//! Messages in and out.
//!
//! Frames are read here and not by `lsp-server`, whose reader ends at the first malformed one.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::thread;

use gen_lsp_types::MessageType;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::worker::CancellationToken;
use super::{Event, Result, error};

const MAX_MESSAGE_SIZE: u64 = 1 << 29;
const MAX_HEADER_SIZE: u64 = 1 << 12;

/// A request of the client's that awaits its response.
pub struct PendingRequest {
    id: RequestId,
    pub method: String,
    pub params: Value,
    pub cancellation: CancellationToken,
}

impl PendingRequest {
    pub fn respond(&self, response_result: Result<Value>) {
        send(Response { id: self.id.clone(), response_result });
    }
}

/// Reads standard input on a thread of its own, which also handles cancellations, so that none waits behind other work.
pub fn spawn_reader(events: Sender<Event>) -> io::Result<()> {
    let read = move || {
        let (mut input, mut tokens) = (io::stdin().lock(), HashMap::<RequestId, CancellationToken>::new());
        while let Ok(Some(body)) = read_frame(&mut input) {
            match decode(&body) {
                Ok(Message::Request(Request { id, method, params })) => {
                    if tokens.len() == tokens.capacity() {
                        tokens.retain(|_, token| token.is_in_use());
                    }
                    let cancellation = CancellationToken::default();
                    tokens.insert(id.clone(), cancellation.clone());
                    _ = events.send(Event::Request(PendingRequest { id, method, params, cancellation }));
                }
                Ok(Message::Notification(mut notification)) if notification.method == "$/cancelRequest" => {
                    let id = notification.params.get_mut("id").and_then(|id| serde_json::from_value(id.take()).ok());
                    id.and_then(|id: RequestId| tokens.get(&id)).inspect(|token| token.cancel());
                }
                Ok(Message::Notification(notification)) => _ = events.send(Event::Notification(notification)),
                Ok(Message::Response(response)) => _ = events.send(Event::Response(response)),
                Err(reply) => write(&reply),
            }
        }
        _ = events.send(Event::InputClosed);
    };
    thread::Builder::new().spawn(read).map(drop)
}

fn send(message: impl Into<Message>) {
    // A client that has gone also closes the input, which ends the server.
    _ = message.into().write(&mut io::BufWriter::new(io::stdout().lock()));
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

/// Sends a request whose response has this [`topic`].
pub fn request(topic: &str, method: &str, params: Value) {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    send(Request::new(format!("{topic} {}", COUNT.fetch_add(1, Ordering::Relaxed)).into(), method.to_owned(), params));
}

pub fn topic(id: &RequestId) -> String {
    json!(id).as_str().and_then(|id| id.split(' ').next()).unwrap_or_default().to_owned()
}

pub fn log_error(message: impl ToString) {
    notify("window/logMessage", json!({ "type": MessageType::Error, "message": message.to_string() }));
}

pub fn show_warning(message: String) {
    notify("window/showMessage", json!({ "type": MessageType::Warning, "message": message }));
}

/// The body of the next frame; empty if it has no usable length, and absent at the end of the input.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_HEADER_SIZE).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a frame with a wrong length, the next header follows the rest of its body on one line.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_SIZE);
        }
    }
    let mut body = Vec::new();
    input.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok(Some(body))
}

/// The message, or else the error response.
fn decode(body: &[u8]) -> std::result::Result<Message, Value> {
    let reply =
        |id: &Value, code, message: String| json!({ "jsonrpc": "2.0", "id": id, "error": error(code, message) });
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_slice(&with_valid_unicode(body)));
    let mut value: Value = parsed.map_err(|cause| reply(&Value::Null, ErrorCode::ParseError, cause.to_string()))?;
    let params = value.get_mut("params").map(Value::take).unwrap_or_default();
    let id = value.get("id").filter(|id| id.is_string() || id.is_number()).cloned();
    match (serde_json::from_value(value), &id) {
        (Ok(Message::Request(request)), _) => Ok(Request { params, ..request }.into()),
        (Ok(Message::Notification(notification)), None) => Ok(Notification { params, ..notification }.into()),
        (Ok(response @ Message::Response(_)), _) => Ok(response),
        _ => Err(reply(&id.unwrap_or_default(), ErrorCode::InvalidRequest, "this is not a JSON-RPC message".into())),
    }
}

/// `json` with each lone surrogate, escaped or encoded, replaced by U+FFFD, and any other byte that is not UTF-8 by DEL.
///
/// Editors send both from their buffers, and dropping such a message would leave the document out of step. Each
/// replacement takes as many columns as the original, in UTF-8 and in UTF-16.
fn with_valid_unicode(json: &[u8]) -> Vec<u8> {
    let code_unit =
        |bytes: &[u8]| u16::from_str_radix(str::from_utf8(bytes.strip_prefix(b"\\u")?.get(..4)?).ok()?, 16).ok();
    let (mut valid, mut rest) = (Vec::with_capacity(json.len()), json);
    while !rest.is_empty() {
        let kept: &[u8] = match (rest, code_unit(rest)) {
            (_, Some(0xd800..0xdc00)) if matches!(code_unit(&rest[6..]), Some(0xdc00..0xe000)) => &rest[..12],
            (_, Some(0xd800..0xe000)) => b"\\ufffd",
            ([b'\\', b'\\', ..], _) => &rest[..2],
            ([0xed, 0xa0..0xc0, 0x80..0xc0, ..], _) => "\u{fffd}".as_bytes(),
            _ => {
                (1..=4).filter_map(|len| rest.get(..len)).find(|start| str::from_utf8(start).is_ok()).unwrap_or(b"\x7f")
            }
        };
        valid.extend(kept);
        rest = &rest[kept.len()..];
    }
    valid
}

/// Writes what a [`Message`] cannot hold: a response with a null id.
fn write(reply: &Value) {
    let (body, mut out) = (reply.to_string(), io::stdout().lock());
    _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}
