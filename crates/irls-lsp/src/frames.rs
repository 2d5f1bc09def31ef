//! Messages on a stream, each after its `Content-Length` header.
//!
//! The library's own reader keeps a buffer as large as the largest message for ever, which for a 50 MB module is a third of the
//! server's memory.

use std::io::{self, BufRead, Read, Write};

use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::jsonrpc::{Id, Request, Response};

pub(crate) enum Message {
    Request(Request),
    Response(Response),
}

/// A value that has been serialised.
pub(crate) type Json = Vec<u8>;

pub(crate) enum Outgoing {
    Request(Request),
    Response(Response),
    Result(Id, Json),
    /// Its method and its parameters.
    Notification(&'static str, Json),
}

/// The queue of messages to write. `None` ends the output.
pub(crate) type Output = UnboundedSender<Option<Outgoing>>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The input has ended, perhaps within a message.
    Closed,
    /// The message might have been an edit, so nothing after it can be trusted.
    Malformed,
}

pub(crate) fn read(input: &mut impl BufRead) -> Result<Message, Stop> {
    const LONGEST_HEADER: u64 = 1024;
    /// The most memory that is set aside on a header's word.
    const MOST_RESERVED: u64 = 256 << 20;
    let mut length = None;
    loop {
        let mut line = Vec::new();
        let count = input.take(LONGEST_HEADER).read_until(b'\n', &mut line).map_err(|_| Stop::Closed)?;
        if !line.ends_with(b"\n") {
            return Err(if count as u64 == LONGEST_HEADER { Stop::Malformed } else { Stop::Closed });
        }
        let line = str::from_utf8(&line).map_err(|_| Stop::Malformed)?.trim();
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some((name, _)) if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => {}
            None if line.is_empty() => break,
            _ => return Err(Stop::Malformed),
        }
    }
    let length: u64 = length.ok_or(Stop::Malformed)?;
    let mut body = Vec::with_capacity(length.min(MOST_RESERVED) as usize);
    if input.take(length).read_to_end(&mut body).ok() != Some(length as usize) {
        return Err(Stop::Closed);
    }
    // The library reads a missing method as an empty one.
    match serde_json::from_slice::<Request>(&body) {
        Ok(request) if !request.method().is_empty() => Ok(Message::Request(request)),
        _ => serde_json::from_slice(&body).map(Message::Response).map_err(|_| Stop::Malformed),
    }
}

pub(crate) fn write(output: &mut impl Write, message: &Outgoing) -> io::Result<()> {
    let open = |field: String| format!(r#"{{"jsonrpc":"2.0",{field}:"#);
    let (head, value, tail): (_, &[u8], _) = match message {
        Outgoing::Request(request) => (serde_json::to_string(request)?, &[], ""),
        Outgoing::Response(response) => (serde_json::to_string(response)?, &[], ""),
        Outgoing::Result(id, result) => (open(format!(r#""id":{},"result""#, serde_json::to_string(id)?)), result, "}"),
        Outgoing::Notification(method, params) => (open(format!(r#""method":"{method}","params""#)), params, "}"),
    };
    let head = format!("Content-Length: {}\r\n\r\n{head}", head.len() + value.len() + tail.len());
    // One write wakes the client once, but is not worth a copy of a long result.
    match [head.as_bytes(), value, tail.as_bytes()] {
        parts if value.len() < 64 << 10 => output.write_all(&parts.concat())?,
        parts => parts.iter().try_for_each(|part| output.write_all(part))?,
    }
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_read_or_ends_the_input() {
        let exit = r#"{"jsonrpc":"2.0","method":"exit"}"#;
        for (input, stop) in [
            (format!("content-length: 33\r\nContent-Type: a; b\r\n\r\n{exit}"), None),
            (format!("Content-Length: 99999999999999\r\n\r\n{exit}"), Some(Stop::Closed)),
            (format!("Content-Length: -1\r\n\r\n{exit}"), Some(Stop::Malformed)),
            (format!("{exit}\n"), Some(Stop::Malformed)),
            ("x".repeat(2000), Some(Stop::Malformed)),
            ("Content-Length: 2\r\n\r\n{}".to_owned(), Some(Stop::Malformed)),
        ] {
            assert_eq!(read(&mut input.as_bytes()).err(), stop, "{input}");
        }
    }
}
