//! A client that drives the real `irls server` process over its standard input and output.

pub mod requests;

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Command, Output, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

pub const URI: &str = "untitled:test.ll";

pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    /// Each with the time at which its last byte came.
    messages: Receiver<(Value, Instant)>,
    /// When the last message began to be written, and when the last one was received.
    times: [Instant; 2],
    /// Received, and not yet asked for.
    pub backlog: VecDeque<Value>,
    next_id: u64,
    /// The document that the methods below are about.
    pub uri: String,
    pub version: i64,
    /// The server's capabilities.
    pub offered: Value,
    /// How long it waits for a message before it panics.
    pub patience: Duration,
}

impl Client {
    /// Starts the server of the program `irls`, and initialises it with `params`.
    pub fn new(irls: impl AsRef<Path>, params: Value) -> Client {
        let mut command = Command::new(irls.as_ref());
        let mut child =
            command.arg("server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {});
        let (input, uri, (backlog, offered)) = (child.stdin.take(), URI.to_owned(), Default::default());
        let mut client = Client {
            input,
            child,
            messages,
            times: [Instant::now(); 2],
            backlog,
            next_id: 0,
            uri,
            version: 0,
            offered,
            patience: Duration::from_secs(60),
        };
        client.offered = client.request("initialize", params).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &str) {
        self.times[0] = Instant::now();
        self.input.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    fn send(&mut self, mut message: Value, params: Value) {
        message["jsonrpc"] = "2.0".into();
        if !params.is_null() {
            message["params"] = params;
        }
        let body = message.to_string();
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method }), params);
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.begin(method, params);
        self.response(id)
    }

    /// Sends a request, and gives its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send(json!({ "id": self.next_id, "method": method }), params);
        self.next_id
    }

    pub fn response(&mut self, id: u64) -> Result<Value, Value> {
        let mut response = self.wait_for(|message| message["id"] == id && message.get("method").is_none());
        response.get("error").cloned().map_or_else(|| Ok(response["result"].take()), Err)
    }

    pub fn request_at(&mut self, method: &str, line: u32, character: u32) -> Result<Value, Value> {
        self.ask(method, json!({ "position": position(line, character) }))
    }

    /// A request about the document. `more` has its other parameters.
    pub fn ask(&mut self, method: &str, mut more: Value) -> Result<Value, Value> {
        more["textDocument"] = json!({ "uri": self.uri });
        self.request(method, more)
    }

    /// Waits for a request from the server, answers it, and gives its parameters.
    pub fn answer(&mut self, method: &str, result: Value) -> Value {
        let mut request = self.wait_for(|message| message["method"] == method);
        self.send(json!({ "id": request["id"], "result": result }), Value::Null);
        request["params"].take()
    }

    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.backlog.iter().position(&wanted) {
                return self.backlog.remove(position).unwrap();
            }
            let message = self.messages.recv_timeout(self.patience);
            let (message, time) =
                message.unwrap_or_else(|_| panic!("the message never came; these did: {:#?}", self.backlog));
            self.backlog.push_back(message);
            self.times[1] = time;
        }
    }

    /// From the last message sent to the last one received, without the time that this side takes over their JSON.
    pub fn latency(&self) -> Duration {
        self.times[1].saturating_duration_since(self.times[0])
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn open(&mut self, text: &str) {
        self.version += 1;
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri, "languageId": "llvm", "version": self.version, "text": text } }),
        );
    }

    /// Replaces the text between two pairs of line and character.
    pub fn change(&mut self, start: (u32, u32), end: (u32, u32), text: &str) {
        self.version += 1;
        let range = range(start, end);
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] }),
        );
    }

    /// The next list that is published for the current version.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        let (version, uri) = (self.version, self.uri.clone());
        let message = self.wait_for(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["version"] == version
                && message["params"]["uri"] == *uri
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The codes in that list.
    pub fn codes(&mut self) -> Vec<String> {
        codes(&self.diagnostics())
    }

    /// Waits for the process to end, with its input still open unless `close` is set.
    pub fn finish(mut self, close: bool) -> Output {
        let _input = self.input.take().filter(|_| !close);
        self.child.wait_with_output().unwrap()
    }
}

pub fn position(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": position(start.0, start.1), "end": position(end.0, end.1) })
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub fn codes(diagnostics: &[Value]) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap().to_owned()).collect()
}

pub fn file_uri(path: &Path) -> String {
    format!("file:///{}", path.to_str().unwrap().replace('\\', "/").trim_start_matches('/'))
}

/// `text` after edits whose columns count UTF-16 units.
pub fn edited(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let [line, character] = ["line", "character"].map(|key| at[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    let mut result = text.to_owned();
    for edit in list(edits).iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

fn read_message(output: &mut impl BufRead) -> Option<(Value, Instant)> {
    let headers: Vec<String> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    let time = Instant::now();
    Some((serde_json::from_slice(&body).ok()?, time))
}
