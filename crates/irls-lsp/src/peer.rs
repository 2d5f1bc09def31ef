//! The client: what it has declared, and messages to it from any thread.

use std::sync::OnceLock;

use irls_ide::Encoding;
use lsp_types::{MessageType, ShowMessageParams, notification, request::Request};
use serde_json::Value;
use tokio::runtime::Handle;
use tower_lsp_server::Client;

use crate::frames::{Outgoing, Output};

pub(crate) struct Peer {
    pub client: Client,
    capabilities: OnceLock<Value>,
    output: Output,
    runtime: Handle,
}

impl Peer {
    pub fn new(client: Client, output: Output) -> Peer {
        Peer { client, capabilities: OnceLock::new(), output, runtime: Handle::current() }
    }

    pub fn declare(&self, capabilities: Value) {
        _ = self.capabilities.set(capabilities);
    }

    /// The capability at a path such as `textDocument.hover.contentFormat`; null if there is none.
    pub fn capability(&self, path: &str) -> &Value {
        path.split('.').fold(self.capabilities.get().unwrap_or(&Value::Null), |value, key| &value[key])
    }

    /// Whether the capability at `path` is there, and not `false`.
    pub fn supports(&self, path: &str) -> bool {
        !matches!(self.capability(path), Value::Null | Value::Bool(false))
    }

    /// Whether the list at `path` has `item`.
    pub fn lists(&self, path: &str, item: impl Into<Value>) -> bool {
        self.capability(path).as_array().is_some_and(|list| list.contains(&item.into()))
    }

    /// What columns count, with its name in the protocol. UTF-8 is how the text is kept, so it is the cheapest.
    pub fn encoding(&self) -> (Encoding, &'static str) {
        const DEFAULT: (Encoding, &str) = (Encoding::Utf16, "utf-16");
        let mut known = [(Encoding::Utf8, "utf-8"), DEFAULT, (Encoding::Chars, "utf-32")].into_iter();
        known.find(|&(_, name)| self.lists("general.positionEncodings", name)).unwrap_or(DEFAULT)
    }

    /// Whether the client asks for diagnostics. Then none are pushed, or it would show each twice.
    pub fn pulls_diagnostics(&self) -> bool {
        self.supports("textDocument.diagnostic")
    }

    /// Notifications go out in the order in which they were sent. The library would first copy each into a tree of JSON values.
    pub fn notify<N: notification::Notification>(&self, params: N::Params) {
        if let Ok(params) = serde_json::to_vec(&params) {
            _ = self.output.send(Some(Outgoing::Notification(N::METHOD, params)));
        }
    }

    pub fn show(&self, typ: MessageType, message: String) {
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ, message });
    }

    /// Sends a request whose answer does not matter. No handler may wait for the client, which may be gone.
    pub fn ask<R: Request + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        self.runtime.spawn(async move { _ = client.send_request::<R>(params).await });
    }

    /// Has the client ask again for a feature, such as `inlayHint`, if it can be told to.
    pub fn refresh<R: Request<Params = ()> + 'static>(&self, feature: &str) {
        if self.can_refresh(feature) {
            self.ask::<R>(());
        }
    }

    pub fn can_refresh(&self, feature: &str) -> bool {
        self.supports(&format!("workspace.{feature}.refreshSupport"))
    }
}
