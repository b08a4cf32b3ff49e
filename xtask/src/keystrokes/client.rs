//! Speaks the protocol to the binary over pipes. It frames messages itself, so as to share no fault with the server.

#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    /// Each with the time when it came. They are parsed later, so that a slow client does not hold the server up.
    messages: Receiver<(Vec<u8>, Instant)>,
    /// The time of arrival of the message that was last taken.
    pub arrival: Instant,
    last_id: i64,
    /// The last that were published, by URI.
    pub published: BTreeMap<String, Value>,
    /// The server's requests, and its other notifications.
    pub heard: Vec<Value>,
}

fn read(input: &mut impl BufRead) -> Option<(Vec<u8>, Instant)> {
    let headers: Vec<_> = input.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        headers.first()?.strip_prefix("Content-Length: ").expect("a header").parse().expect("a length");
    let mut body = vec![0; length];
    input.read_exact(&mut body).ok().map(|()| (body, Instant::now()))
}

impl Client {
    pub fn spawn(command: &mut Command) -> Self {
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().expect("a pipe")), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|message| sender.send(message))
        });
        Self {
            server,
            messages,
            arrival: Instant::now(),
            last_id: 0,
            published: BTreeMap::new(),
            heard: Vec::new(),
        }
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, parameters: Value) -> Value {
        let mut result = self.ask("initialize", parameters);
        self.tell("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn write(&mut self, text: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.server.stdin.as_mut().expect("a pipe").write_all(framed.as_bytes()).expect("the server lives");
    }

    pub fn tell(&mut self, method: &str, parameters: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": parameters }).to_string());
    }

    pub fn send(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        self.write(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters })
                .to_string(),
        );
        self.last_id.into()
    }

    pub fn next(&mut self) -> Value {
        let (body, arrival) = self.messages.recv_timeout(PATIENCE).expect("the server says something");
        let message: Value = serde_json::from_slice(&body).expect("JSON");
        self.arrival = arrival;
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published
                .insert(message["params"]["uri"].as_str().expect("a URI").into(), message["params"].clone());
        } else if message["method"].is_string() {
            self.heard.push(message.clone());
        }
        message
    }

    pub fn response(&mut self, id: &Value) -> Value {
        std::iter::repeat_with(|| self.next())
            .find(|message| message["id"] == *id && message["method"].is_null())
            .expect("a response")
    }

    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.send(method, parameters);
        let mut response = self.response(&id);
        assert!(response.get("result").is_some(), "{method}: {response}");
        response["result"].take()
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": language, "version": 0, "text": text } }),
        );
    }

    /// Replaces some units of a line.
    pub fn edit(&mut self, uri: &str, version: usize, (line, start, end): (usize, usize, usize), text: &str) {
        let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
        let document = json!({ "uri": uri, "version": version });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] }),
        );
    }

    /// Waits until every open file is checked. Returns the number of functions checked so far.
    pub fn settle(&mut self) -> u64 {
        loop {
            let stats = self.ask("shaderval/stats", Value::Null);
            if stats["files_due"] == 0 {
                return stats["functions_checked"].as_u64().expect("a count");
            }
            self.next();
        }
    }

    /// On Linux.
    pub fn resident_kilobytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).expect("a status");
        status
            .split("VmRSS:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
            .expect("a size")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
