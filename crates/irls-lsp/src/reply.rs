//! Results that go round the library, which would copy each into a tree of JSON values on the task that reads messages.
//!
//! A handler serialises its result on its own thread, leaves it here, and gives the library a blank one.

use std::cell::Cell;

use serde::Serialize;
use tower_lsp_server::jsonrpc::{Error, Response, Result};

use crate::frames::{Json, Outgoing};

tokio::task_local! {
    static RESULT: Cell<Option<Json>>;
}

pub(crate) fn serialise(result: impl Serialize) -> Result<Json> {
    serde_json::to_vec(&result).map_err(|_| Error::internal_error())
}

/// Has `result` sent in the place of whatever the request that is being handled gives the library.
pub(crate) fn substitute(result: Json) {
    RESULT.with(|slot| slot.set(Some(result)));
}

/// Runs the library's handling of one message, and gives the reply, if there is one.
pub(crate) fn of(handling: impl Future<Output = Option<Response>>) -> impl Future<Output = Option<Outgoing>> {
    RESULT.scope(Cell::new(None), async {
        let response = handling.await?;
        Some(match RESULT.with(Cell::take).filter(|_| response.is_ok()) {
            Some(result) => Outgoing::Result(response.into_parts().0, result),
            None => Outgoing::Response(response),
        })
    })
}
