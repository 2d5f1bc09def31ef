//! Stopping work whose result is no longer wanted.

use std::{
    panic::resume_unwind,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use salsa::Cancelled;

/// Unlike salsa's own flag, it can go where no database does. The default never fires unless it is abandoned.
#[derive(Clone, Default)]
pub struct Interrupt {
    /// Shared by all the work on one document, and set while an edit waits for that to end.
    pub(crate) is_edited: Arc<AtomicBool>,
    is_abandoned: Arc<AtomicBool>,
}

impl Interrupt {
    /// Unwinds with [`Cancelled`] if the document is being edited, or the work was abandoned. Long loops call it.
    #[inline]
    pub fn poll(&self) {
        if self.is_edited.load(Relaxed) || self.is_abandoned.load(Relaxed) {
            resume_unwind(Box::new(Cancelled::Local));
        }
    }

    /// Stops the work that polls this or a clone of it.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    /// From now on, this one is abandoned apart from those that it was cloned from.
    pub fn detach(&mut self) {
        self.is_abandoned = Arc::default();
    }
}
