//! Messages in and out.
//!
//! Frames are read here and not by `lsp-server`, whose reader ends at the first malformed one.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Result, error};

const LARGEST_MESSAGE: u64 = 1 << 29;
const LONGEST_HEADER: u64 = 1 << 12;

pub struct Transport {
    incoming: Receiver<Message>,
    /// What has been looked at for cancellations, and not yet taken.
    inbox: VecDeque<Message>,
    /// The request that is being answered.
    current: Option<RequestId>,
    requests_sent: u64,
}

pub enum Waited {
    Message(Message),
    Nothing,
    Closed,
}

impl Transport {
    pub fn stdio() -> Self {
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(body)) = read_frame(&mut input) {
                match decode(&body) {
                    Ok(message) => _ = sender.send(message),
                    Err(reply) => write(&reply),
                }
            }
        });
        Self { incoming, inbox: VecDeque::new(), current: None, requests_sent: 0 }
    }

    pub fn wait(&mut self, patience: Duration) -> Waited {
        match self.inbox.pop_front().map_or_else(|| self.incoming.recv_timeout(patience), Ok) {
            Ok(message) => Waited::Message(message),
            Err(RecvTimeoutError::Timeout) => Waited::Nothing,
            Err(RecvTimeoutError::Disconnected) => Waited::Closed,
        }
    }

    pub fn has_message(&mut self) -> bool {
        self.inbox.extend(self.incoming.try_iter());
        !self.inbox.is_empty()
    }

    pub fn begin(&mut self, id: RequestId) -> Result<()> {
        self.current = Some(id);
        self.go_on()
    }

    /// Fails if the client has cancelled the current request.
    pub fn go_on(&mut self) -> Result<()> {
        if !self.has_message() {
            return Ok(());
        }
        let id = json!(self.current);
        let cancels = |message: &Message| matches!(message, Message::Notification(it) if it.method == "$/cancelRequest" && it.params["id"] == id);
        if self.inbox.iter().any(cancels) { Err(error(ErrorCode::RequestCanceled, "cancelled")) } else { Ok(()) }
    }

    pub fn send(&self, message: impl Into<Message>) {
        // A client that has gone also closes the input, which ends the server.
        _ = message.into().write(&mut io::BufWriter::new(io::stdout().lock()));
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// The id starts with `topic` and a space, by which the response is known.
    pub fn ask(&mut self, topic: &str, method: &str, params: Value) {
        self.requests_sent += 1;
        self.send(Request::new(format!("{topic} {}", self.requests_sent).into(), method.to_owned(), params));
    }
}

/// The body of the next frame; empty if it has no usable length, and absent at the end of the input.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a frame with a wrong length, the next header follows the rest of its body on one line.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok().filter(|&length| length <= LARGEST_MESSAGE);
        }
    }
    let mut body = Vec::new();
    input.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok(Some(body))
}

/// The message, or the reply that it deserves.
fn decode(body: &[u8]) -> std::result::Result<Message, Value> {
    let reply =
        |id: &Value, code, message: String| json!({ "jsonrpc": "2.0", "id": id, "error": error(code, message) });
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_slice(&with_valid_unicode(body)));
    let mut value: Value = parsed.map_err(|fault| reply(&Value::Null, ErrorCode::ParseError, fault.to_string()))?;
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
