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
    let mut value: Value =
        serde_json::from_slice(body).map_err(|fault| reply(&Value::Null, ErrorCode::ParseError, fault.to_string()))?;
    let params = value.get_mut("params").map(Value::take).unwrap_or_default();
    let id = value.get("id").filter(|id| id.is_string() || id.is_number()).cloned();
    match (serde_json::from_value(value), &id) {
        (Ok(Message::Request(request)), _) => Ok(Request { params, ..request }.into()),
        (Ok(Message::Notification(notification)), None) => Ok(Notification { params, ..notification }.into()),
        (Ok(response @ Message::Response(_)), _) => Ok(response),
        _ => Err(reply(&id.unwrap_or_default(), ErrorCode::InvalidRequest, "this is not a JSON-RPC message".into())),
    }
}

/// Writes what a [`Message`] cannot hold: a response with a null id.
fn write(reply: &Value) {
    let (body, mut out) = (reply.to_string(), io::stdout().lock());
    _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}
