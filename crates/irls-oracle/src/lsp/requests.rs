//! Every request that the server answers, to be sent at any position.

use serde_json::{Value, json};

use super::{Client, position, range};

/// The lines that an editor shows at once.
const SCREEN: u32 = 60;

/// How much of a module a request is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// One function, or the visible range.
    Near,
    /// All of it.
    Whole,
    /// Either, by what the cursor is on.
    Varies,
}

pub const ALL: &[(&str, Reach)] = &[
    ("textDocument/hover", Reach::Near),
    ("textDocument/definition", Reach::Near),
    ("textDocument/documentHighlight", Reach::Near),
    ("textDocument/completion", Reach::Near),
    ("textDocument/signatureHelp", Reach::Near),
    ("textDocument/selectionRange", Reach::Near),
    ("textDocument/prepareRename", Reach::Near),
    ("textDocument/prepareCallHierarchy", Reach::Near),
    ("callHierarchy/outgoingCalls", Reach::Near),
    ("textDocument/codeAction", Reach::Near),
    ("codeAction/resolve", Reach::Varies),
    ("textDocument/semanticTokens/range", Reach::Near),
    ("textDocument/inlayHint", Reach::Near),
    ("textDocument/rangeFormatting", Reach::Near),
    ("textDocument/onTypeFormatting", Reach::Near),
    ("irls/graph", Reach::Near),
    ("textDocument/references", Reach::Varies),
    ("textDocument/rename", Reach::Varies),
    ("callHierarchy/incomingCalls", Reach::Whole),
    ("textDocument/documentSymbol", Reach::Whole),
    ("workspace/symbol", Reach::Whole),
    ("textDocument/foldingRange", Reach::Whole),
    ("textDocument/semanticTokens/full", Reach::Whole),
    ("textDocument/formatting", Reach::Whole),
];

/// What a capable editor declares, with columns that count bytes.
pub fn capabilities() -> Value {
    json!({
        "general": { "positionEncodings": ["utf-8"] },
        "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "snippetSupport": true, "documentationFormat": ["markdown"] } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "semanticTokens": { "requests": {}, "tokenTypes": ["label"], "tokenModifiers": [], "formats": ["relative"] },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } }, "dataSupport": true, "resolveSupport": { "properties": ["edit"] } },
        },
    })
}

/// Sends one of [`ALL`]. `None` if it follows up another request, which has found nothing there. `choice` picks among what that
/// has found, and among the views of a graph.
pub fn send(
    client: &mut Client,
    method: &str,
    (line, column): (u32, u32),
    choice: usize,
) -> Option<Result<Value, Value>> {
    let mut pick = |first| {
        let found = send(client, first, (line, column), 0)?.ok()?;
        let found = found.as_array()?;
        found.get(choice % found.len().max(1)).cloned()
    };
    let (at, options) = (position(line, column), json!({ "tabSize": 2, "insertSpaces": true }));
    let params = match method.rsplit('/').next()? {
        "resolve" => return pick("textDocument/codeAction").map(|action| client.request(method, action)),
        "incomingCalls" | "outgoingCalls" => {
            return pick("textDocument/prepareCallHierarchy")
                .map(|item| client.request(method, json!({ "item": item })));
        }
        "symbol" => json!({ "query": "ex" }),
        "codeAction" => json!({ "range": range((line, column), (line, column)), "context": { "diagnostics": [] } }),
        "range" | "inlayHint" | "rangeFormatting" => {
            json!({ "range": range((line, 0), (line + SCREEN, 0)), "options": options })
        }
        "selectionRange" => json!({ "positions": [at] }),
        "references" => json!({ "position": at, "context": { "includeDeclaration": true } }),
        "rename" => json!({ "position": at, "newName": "renamed" }),
        "onTypeFormatting" => json!({ "position": position(line, 0), "ch": "\n", "options": options }),
        "graph" => json!({ "position": at, "view": (["cfg", "dominators", "def-use"][choice % 3]) }),
        _ => json!({ "position": at, "options": options }),
    };
    Some(client.ask(method, params))
}
