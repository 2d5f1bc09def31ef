//! The documents that the server has, and work on them away from the task that reads messages.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use irls_ide::{Analysis, BadEdit, Cancelled, Interrupt, LineCol, Span, View};
use lsp_types::{Position, TextDocumentContentChangeEvent, Uri};
use tokio::sync::Notify;
use tower_lsp_server::jsonrpc::{Error, Result};

use crate::{context::Cx, peer::Peer, settings::Settings};

pub(crate) struct Document {
    pub uri: Uri,
    pub analysis: Analysis,
    /// `None` for a file that the server read from disk.
    pub version: Option<i32>,
    pub stamp: u64,
    pub checked: Arc<Notify>,
}

fn next_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    pub fn new(uri: Uri, analysis: Analysis, version: Option<i32>) -> Document {
        Document { uri, analysis, version, stamp: next_stamp(), checked: Arc::default() }
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent) -> std::result::Result<(), BadEdit> {
        let snapshot = self.analysis.snapshot();
        // Some clients give the line after the last for the end of the text.
        let offset = |at: Position| {
            Span::at(snapshot.offset(LineCol { line: at.line, col: at.character }).unwrap_or(snapshot.span().end))
        };
        let span = change.range.map_or(snapshot.span(), |range| offset(range.start).cover(offset(range.end)));
        self.stamp = next_stamp();
        self.analysis.edit(span, &change.text)
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.checked.notify_one();
    }
}

/// One chunk of a file on disk, which the client shows as a read-only document.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// The stamp that the file had when it was read.
    pub file: u64,
    pub chunk: usize,
}

impl Part {
    /// `irls:/FILE/CHUNK/NAME.ll`. The name is for the editor's tab, and has nothing that a client might escape anew.
    pub fn uri(self, view: &View) -> Uri {
        let name = view.function_name(self.chunk).unwrap_or_else(|| "module".to_owned());
        let name: String = name.chars().take(64).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        format!("irls:/{}/{}/{name}.ll", self.file, self.chunk).parse().expect("it has only letters and digits")
    }

    pub fn of(uri: &Uri) -> Option<Part> {
        let mut segments = uri.as_str().strip_prefix("irls:")?.trim_start_matches('/').split('/');
        Some(Part { file: segments.next()?.parse().ok()?, chunk: segments.next()?.parse().ok()? })
    }
}

pub(crate) struct Documents {
    pub peer: Arc<Peer>,
    pub settings: Arc<Settings>,
    /// Those that the client has open, by the text of their URIs.
    pub open: BTreeMap<String, Document>,
    /// Those that the server has read, by their first stamps.
    pub on_disk: BTreeMap<u64, Document>,
}

impl Documents {
    pub fn cx(&self, uri: &Uri) -> Result<Cx> {
        let found = match (self.open.get(uri.as_str()), Part::of(uri)) {
            (Some(document), _) => Some(self.cx_of(document, None)),
            (None, Some(Part { file, chunk })) => (self.on_disk.get(&file))
                .filter(|document| chunk < document.analysis.snapshot().chunks().len())
                .map(|document| Cx { uri: uri.clone(), chunk: Some(chunk), ..self.cx_of(document, Some(file)) }),
            (None, None) => None,
        };
        found.ok_or_else(|| Error::invalid_params(format!("{} is not open", uri.as_str())))
    }

    /// Frees what each document no longer needs, unless there is work on it.
    pub fn tidy(&mut self) {
        self.open.values_mut().chain(self.on_disk.values_mut()).for_each(|document| document.analysis.tidy());
    }

    pub fn all(&self) -> Vec<Cx> {
        let open = self.open.values().map(|document| self.cx_of(document, None));
        open.chain(self.on_disk.iter().map(|(&file, document)| self.cx_of(document, Some(file)))).collect()
    }

    pub fn cx_of(&self, document: &Document, disk_file: Option<u64>) -> Cx {
        Cx {
            view: document.analysis.view(),
            uri: document.uri.clone(),
            file: document.uri.clone(),
            version: document.version,
            stamp: document.stamp,
            peer: self.peer.clone(),
            settings: self.settings.clone(),
            disk_file,
            chunk: None,
            checked: document.checked.clone(),
        }
    }
}

/// Starts `work` on another thread. If the result is dropped, as when the client cancels its request, the work stops.
pub(crate) fn run<T: Send + 'static>(
    cx: Cx,
    work: impl FnOnce(&Cx) -> Result<T> + Send + 'static,
) -> impl Future<Output = Result<T>> {
    let guard = AbandonOnDrop(cx.view.interrupt.clone());
    let running = tokio::task::spawn_blocking(move || guarded(|| work(&cx))?);
    async move {
        let _guard = guard;
        running.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }
}

/// Turns cancellation and panics into the failure of one request.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| if panic.is::<Cancelled>() { Error::content_modified() } else { Error::internal_error() })
}

struct AbandonOnDrop(Interrupt);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        self.0.abandon();
    }
}
