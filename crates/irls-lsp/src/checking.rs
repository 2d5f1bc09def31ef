//! Checking documents in the background, and telling the client what was found.

use std::sync::{LazyLock, OnceLock};

use irls_ide::Diagnostic;
use lsp_types::{
    ProgressToken, PublishDiagnosticsParams, Uri, WorkDoneProgressCreateParams,
    notification::PublishDiagnostics,
    request::{WorkDoneProgressCreate, WorkspaceDiagnosticRefresh},
};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{context::Cx, documents::guarded, handlers::diagnostics::convert, peer::Peer};

/// The stack of the threads that check large documents.
pub(crate) static STACK_BYTES: OnceLock<usize> = OnceLock::new();

/// Large documents are checked on threads of their own, so that no request queues behind them.
static BACKGROUND: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(*STACK_BYTES.get()?).build().ok()
});

/// Runs `work` here, and on each thread of the pools once that is free.
pub(crate) fn on_every_thread(work: fn()) {
    work();
    rayon::spawn_broadcast(move |_| work());
    if let Some(Some(pool)) = LazyLock::get(&BACKGROUND) {
        pool.spawn_broadcast(move |_| work());
    }
}

/// Everything that is wrong with the document.
pub(crate) fn full(cx: &Cx) -> Vec<Diagnostic> {
    let view = cx.view.clone();
    let found = match (!view.is_small()).then(|| BACKGROUND.as_ref()).flatten() {
        Some(pool) => pool.install(move || view.diagnostics()),
        None => view.diagnostics(),
    };
    cx.checked.notify_one();
    found
}

/// What the edited chunks say, unless the full result comes as quickly.
pub(crate) fn first(cx: &Cx) -> Option<Vec<Diagnostic>> {
    (!cx.view.is_small()).then(|| cx.view.first_diagnostics())?
}

/// Checks a document that is new, before the client asks.
pub(crate) fn load(cx: Cx) {
    show_progress(&cx);
    if cx.peer.pulls_diagnostics() { in_background(cx, |cx| _ = full(cx)) } else { push(cx) }
}

/// Shows that a large document is loading, until it has been checked or closed.
pub(crate) fn show_progress(cx: &Cx) {
    if !cx.view.is_small() && cx.peer.supports("window.workDoneProgress") {
        let (peer, checked) = (cx.peer.clone(), cx.checked.clone());
        let token = ProgressToken::String(format!("irls/load/{}", cx.stamp));
        let name = cx.uri.path().segments().next_back().map(|name| name.decode().into_string_lossy().into_owned());
        tokio::spawn(async move {
            let create = WorkDoneProgressCreateParams { token: token.clone() };
            if peer.client.send_request::<WorkDoneProgressCreate>(create).await.is_ok() {
                let title = format!("Checking {}", name.unwrap_or_default());
                let progress = peer.client.progress(token, title).begin().await;
                checked.notified().await;
                progress.finish().await;
            }
        });
    }
}

/// Sends what the edited chunks say at once, and the full result if that differs.
///
/// A list is queued only while its view is held, for which an edit waits, so none follows one for a newer version.
pub(crate) fn push(cx: Cx) {
    if cx.peer.pulls_diagnostics() {
        return;
    }
    in_background(cx, |cx| {
        let send = |found: &[Diagnostic]| {
            let list = PublishDiagnosticsParams::new(cx.uri.clone(), convert(cx, found), cx.version);
            cx.peer.notify::<PublishDiagnostics>(list);
        };
        let first = first(cx).inspect(|first| send(first));
        let full = full(cx);
        if first.as_ref() != Some(&full) {
            send(&full);
        }
    });
}

/// Has the client pull again if the full result is not the `first` one, which it was given.
pub(crate) fn follow_up(cx: &Cx, first: Vec<Diagnostic>) {
    let mut cx = cx.clone();
    // It outlives the request.
    cx.view.detach();
    in_background(cx, move |cx| {
        if full(cx) != first {
            cx.peer.refresh::<WorkspaceDiagnosticRefresh>("diagnostics");
        }
    });
}

pub(crate) fn clear(peer: &Peer, uri: Uri) {
    if !peer.pulls_diagnostics() {
        peer.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
    }
}

fn in_background(cx: Cx, work: impl FnOnce(&Cx) + Send + 'static) {
    tokio::task::spawn_blocking(move || guarded(|| work(&cx)));
}
