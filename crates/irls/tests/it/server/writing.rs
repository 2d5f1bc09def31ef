//! Completion, signature help, semantic tokens, inlay hints and edits, in the forms that suit the client.

use serde_json::{Value, json};

use super::{client::*, initialize, start};

/// With CRLF, and a name that takes two UTF-16 units.
const TEXT: &str = "declare void @take(i8 %\"𝄞\", i8 %b)\r\ndefine void @f(i8 %\"𝄞\") {\r\n  call void @take(i8 %\"𝄞\", i8 %)\r\n  sel\r\n  call void @llvm.debugt\r\n}\r\n";

fn opened(mut client: Client) -> Client {
    client.open(TEXT);
    client
}

fn first_item(client: &mut Client, line: u32, character: u32) -> Value {
    client.request_at("textDocument/completion", line, character).unwrap()["items"][0].take()
}

#[test]
fn completion_replaces_the_word_and_sends_snippets_only_if_they_are_taken() {
    let mut plain = opened(start(json!({})));
    let value = first_item(&mut plain, 2, 32);
    assert_eq!(value["textEdit"], json!({ "range": range((2, 31), (2, 32)), "newText": "%\"𝄞\"" }));
    let opcode = first_item(&mut plain, 3, 5);
    assert_eq!((&opcode["textEdit"]["newText"], opcode["documentation"].is_string()), (&json!("select"), true));
    let intrinsic = first_item(&mut plain, 4, 24);
    let edits = json!([intrinsic["textEdit"], intrinsic["additionalTextEdits"][0]]);
    assert!(edited(TEXT, &edits).ends_with("@llvm.debugtrap\r\n}\r\n\r\ndeclare void @llvm.debugtrap()\r\n"));

    let mut rich =
        opened(start(json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } })));
    let opcode = first_item(&mut rich, 3, 5);
    assert!(
        opcode["insertTextFormat"] == 2 && opcode["textEdit"]["newText"].as_str().unwrap().contains("${1:condition}")
    );
}

#[test]
fn parameters_are_named_by_text_or_by_offsets() {
    let offsets = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    for (declared, label) in [(json!({}), json!("i8 %b")), (offsets, json!([21, 26]))] {
        let mut client = opened(start(json!({ "textDocument": { "signatureHelp": declared } })));
        let help = client.request_at("textDocument/signatureHelp", 2, 30).unwrap();
        assert_eq!((&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]), (&json!(1), &label));
    }
}

#[test]
fn tokens_are_relative_and_count_utf_16() {
    let mut client = opened(start(json!({})));
    let tokens = client.ask("textDocument/semanticTokens/range", json!({ "range": range((1, 0), (2, 27)) })).unwrap();
    assert_eq!(tokens["data"], json!([1, 12, 2, 2, 1, 0, 6, 5, 0, 1, 1, 12, 5, 2, 0, 0, 9, 5, 0, 0]));
    let all = client.ask("textDocument/semanticTokens/full", json!({})).unwrap();
    assert_eq!(list(&all["data"])[5..], list(&tokens["data"])[..]);
}

#[test]
fn each_hint_has_a_setting() {
    let labels = |settings: Value| {
        let mut client =
            opened(initialize(json!({ "capabilities": {}, "initializationOptions": { "inlayHints": settings } })));
        let hints = client.ask("textDocument/inlayHint", json!({ "range": range((0, 0), (99, 0)) })).unwrap();
        list(&hints).iter().map(|hint| (hint["label"].clone(), hint["position"].clone())).collect::<Vec<_>>()
    };
    assert_eq!(labels(json!({})), [(json!("0:"), position(2, 2))]);
    assert_eq!(labels(json!({ "numbers": false, "uses": true })), [(json!("1 use"), position(1, 23))]);
}

#[test]
fn very_many_edits_are_joined() {
    let module = |gap: &str| (0..1000).map(|n| format!("@g{n}{gap}={gap}global{gap}i8 0\r\n")).collect::<String>();
    let mut client = start(json!({}));
    client.open(&module("  "));
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    let edits = client.ask("textDocument/formatting", options).unwrap();
    assert_eq!((list(&edits).len(), edited(&module("  "), &edits)), (1001, module(" ")));
}
