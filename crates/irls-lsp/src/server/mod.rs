//! Which handler takes which message. Handlers interleave at every `await`, so each applies its edit or takes its view
//! before the first.

mod workspace;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_types::*;
use serde::Serialize;
use tower_lsp_server::{ClientSocket, LanguageServer, LspService, jsonrpc::Result};
use workspace::Workspace;

use crate::{
    Host, capabilities, checking,
    context::Cx,
    documents::run,
    frames::Output,
    handlers::*,
    peer::Peer,
    reply,
    settings::{SECTION, path_of},
};

#[derive(Clone)]
pub(crate) struct Server {
    pub peer: Arc<Peer>,
    host: Host,
    workspace: Arc<Mutex<Workspace>>,
}

impl Server {
    pub fn service(host: Host, output: Output) -> (LspService<Server>, ClientSocket) {
        _ = checking::STACK_BYTES.set(host.stack_bytes);
        let new = |client| {
            let peer = Arc::new(Peer::new(client, output));
            Server { workspace: Arc::new(Mutex::new(Workspace::new(peer.clone()))), peer, host }
        };
        LspService::build(new)
            .custom_method("irls/graph", Server::graph)
            .custom_method("irls/openFile", Server::open_file)
            .custom_method("irls/closeFile", Server::close_file)
            .custom_method("irls/text", Server::text)
            .finish()
    }

    /// Only the thread that reads messages takes this lock, and never across an `await`.
    fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers a request from the document as it is now.
    async fn answer<T: Send + 'static>(
        &self,
        uri: Uri,
        work: impl FnOnce(&Cx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.tidy();
        let cx = self.workspace().documents.cx(&uri)?;
        run(cx, work).await
    }

    /// The same, with a result that goes straight to the client. The library gets a blank one.
    async fn reply<T: Serialize + Default>(
        &self,
        uri: Uri,
        work: impl FnOnce(&Cx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        reply::substitute(self.answer(uri, |cx| reply::serialise(work(cx)?)).await?);
        Ok(T::default())
    }

    pub fn tidy(&self) {
        self.workspace().documents.tidy();
    }

    /// Gathers what `work` finds in each document. One that is edited meanwhile gives nothing.
    async fn gather<T: Send + 'static>(&self, work: impl FnOnce(&Cx) -> Vec<T> + Clone + Send + 'static) -> Vec<T> {
        let start = |cx| {
            let work = work.clone();
            run(cx, |cx| Ok(work(cx)))
        };
        let running: Vec<_> = self.workspace().documents.all().into_iter().map(start).collect();
        let mut found = Vec::new();
        for part in running {
            found.extend(part.await.unwrap_or_default());
        }
        found
    }

    /// Asks the client for its settings, without waiting for them.
    fn pull_settings(&self) {
        if !self.peer.supports("workspace.configuration") {
            return;
        }
        let server = self.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            let sections = server.peer.client.configuration(vec![item]).await.unwrap_or_default();
            if let Some(section) = sections.first().filter(|section| section.is_object()) {
                server.workspace().configure(section);
            }
        });
    }

    async fn graph(&self, params: graph::Params) -> Result<Option<graph::Reply>> {
        self.reply(params.text_document.uri.clone(), |cx| graph::graph(cx, params)).await
    }

    async fn open_file(&self, TextDocumentIdentifier { uri }: TextDocumentIdentifier) -> Result<disk::Opened> {
        let (options, encoding) = (self.workspace().options(&uri), self.peer.encoding().0);
        let analysis = disk::read(self.host, path_of(&uri), options, encoding).await?;
        let cx = self.workspace().open_from_disk(uri, analysis);
        run(cx, disk::opened).await
    }

    async fn close_file(&self, params: TextDocumentIdentifier) -> Result<()> {
        self.workspace().close_from_disk(&params.uri);
        Ok(())
    }

    async fn text(&self, params: TextDocumentIdentifier) -> Result<disk::PartText> {
        self.answer(params.uri, disk::text).await
    }
}

/// Each row is a request about one document: the library's method, the handler, and where the parameters name the document.
macro_rules! requests {
    ($($method:ident($params:ty) -> $reply:ty = $handler:path, $($document:ident).+;)*) => {$(
        async fn $method(&self, params: $params) -> Result<$reply> {
            self.reply(params.$($document).+.uri.clone(), |cx| $handler(cx, params)).await
        }
    )*};
}

impl LanguageServer for Server {
    requests! {
        code_action(CodeActionParams) -> Option<CodeActionResponse> = actions::list, text_document;
        formatting(DocumentFormattingParams) -> Option<Vec<TextEdit>> = formatting::document, text_document;
        range_formatting(DocumentRangeFormattingParams) -> Option<Vec<TextEdit>> = formatting::range, text_document;
        on_type_formatting(DocumentOnTypeFormattingParams) -> Option<Vec<TextEdit>>
            = formatting::on_type, text_document_position.text_document;
        document_symbol(DocumentSymbolParams) -> Option<DocumentSymbolResponse> = symbols::outline, text_document;
        completion(CompletionParams) -> Option<CompletionResponse>
            = completion::complete, text_document_position.text_document;
        signature_help(SignatureHelpParams) -> Option<SignatureHelp>
            = completion::signature, text_document_position_params.text_document;
        semantic_tokens_full(SemanticTokensParams) -> Option<SemanticTokensResult> = decorations::all_tokens, text_document;
        semantic_tokens_range(SemanticTokensRangeParams) -> Option<SemanticTokensRangeResult>
            = decorations::tokens_in, text_document;
        inlay_hint(InlayHintParams) -> Option<Vec<InlayHint>> = decorations::inlay_hints, text_document;
        hover(HoverParams) -> Option<Hover> = hover::hover, text_document_position_params.text_document;
        references(ReferenceParams) -> Option<Vec<Location>>
            = navigation::references, text_document_position.text_document;
        document_highlight(DocumentHighlightParams) -> Option<Vec<DocumentHighlight>>
            = navigation::highlights, text_document_position_params.text_document;
        prepare_rename(TextDocumentPositionParams) -> Option<PrepareRenameResponse>
            = navigation::prepare_rename, text_document;
        rename(RenameParams) -> Option<WorkspaceEdit> = navigation::rename, text_document_position.text_document;
        prepare_call_hierarchy(CallHierarchyPrepareParams) -> Option<Vec<CallHierarchyItem>>
            = calls::prepare, text_document_position_params.text_document;
        incoming_calls(CallHierarchyIncomingCallsParams) -> Option<Vec<CallHierarchyIncomingCall>> = calls::incoming, item;
        outgoing_calls(CallHierarchyOutgoingCallsParams) -> Option<Vec<CallHierarchyOutgoingCall>> = calls::outgoing, item;
        folding_range(FoldingRangeParams) -> Option<Vec<FoldingRange>> = ranges::folds, text_document;
        selection_range(SelectionRangeParams) -> Option<Vec<SelectionRange>> = ranges::selections, text_document;
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let (mut found, declared) =
            self.answer(text_document.uri, move |cx| navigation::definition(cx, position)).await?;
        if let Some(name) = declared {
            let elsewhere = self.gather(move |cx| cx.locations(cx.view.exported(&name))).await;
            found = if elsewhere.is_empty() { found } else { elsewhere };
        }
        Ok(if found.len() > 1 { Some(found.into()) } else { found.pop().map(Into::into) })
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        self.answer(params.text_document.uri, diagnostics::pull).await.map_err(diagnostics::ask_again)
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(listed) = actions::Listed::of(&action) else { return Ok(action) };
        self.reply(listed.uri.clone(), |cx| actions::resolve(cx, listed, action)).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<OneOf<Vec<SymbolInformation>, Vec<WorkspaceSymbol>>>> {
        let found = self.gather(move |cx| symbols::search(cx, &params.query)).await;
        Ok(Some(OneOf::Left(symbols::best(found).into_iter().map(|(_, symbol)| symbol).collect())))
    }

    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.workspace().initialize(&params.initialization_options.unwrap_or_default());
        let server_info = ServerInfo { name: "irls".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities: capabilities::of_server(&self.peer), server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.workspace().report_faults();
        capabilities::register(&self.peer);
        self.pull_settings();
    }

    async fn shutdown(&self) -> Result<()> {
        *self.workspace() = Workspace::new(self.peer.clone());
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.workspace().configure(&params.settings);
        }
        // A client that sends no section only says that something has changed.
        if params.settings.get(SECTION).is_none() {
            self.pull_settings();
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.workspace().refresh_options();
    }

    /// Not every client watches files.
    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.workspace().refresh_options();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.workspace().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.workspace().change(params.text_document, &params.content_changes);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.workspace().close(params.text_document.uri);
    }
}

#[cfg(test)]
mod tests {
    use irls_ide::{Analysis, Encoding, Options, Span};
    use tower_lsp_server::jsonrpc::Error;

    use super::*;
    use crate::documents::Document;

    #[tokio::test]
    async fn a_panic_fails_only_its_request() {
        let host = Host { stack_bytes: 2 << 20, read: |_| Err(String::new()), release_memory: || {} };
        let (service, _socket) = Server::service(host, tokio::sync::mpsc::unbounded_channel().0);
        let (server, uri) = (service.inner(), "untitled:a.ll".parse::<Uri>().unwrap());
        let analysis = Analysis::new("@g = global i8 0".to_owned(), Options::default(), Encoding::Utf8).unwrap();
        server
            .workspace()
            .documents
            .open
            .insert(uri.as_str().to_owned(), Document::new(uri.clone(), analysis, Some(1)));

        let count = || server.answer(uri.clone(), |cx| Ok(cx.view.diagnostics().len()));
        let failing = server.answer::<()>(uri.clone(), |_| panic!("a fault in a handler"));
        assert_eq!(tokio::join!(failing, count()), (Err(Error::internal_error()), Ok(0)));

        // An edit would wait for ever if the failed request still held its view.
        server.workspace().documents.open.get_mut(uri.as_str()).unwrap().analysis.edit(Span::at(0), "?").unwrap();
        assert_eq!(count().await, Ok(1));
    }
}
