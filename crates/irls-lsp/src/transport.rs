//! Serving one client on standard input and output, and knowing when to stop.

use std::{io, path::Path, thread, time::Duration};

use futures::{FutureExt, SinkExt, StreamExt};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::timeout,
};
use tower_lsp_server::jsonrpc::{Error, Id, Response};
use tower_service::Service;

use crate::{
    checking,
    frames::{self, Message, Outgoing, Output, Stop},
    reply,
    server::Server,
};

/// How long the last replies may take once no more messages will come. The client may have stopped reading.
const GRACE: Duration = Duration::from_secs(5);
/// After this long with no message, free memory is given back; and again after ever longer, since work may have gone on.
const REST: Duration = Duration::from_millis(500);

/// What the server needs from the program that runs it.
#[derive(Clone, Copy)]
pub struct Host {
    /// The stack of each thread that does work.
    pub stack_bytes: usize,
    /// The text of a file, or why it cannot be read.
    pub read: fn(&Path) -> Result<String, String>,
    /// Gives the calling thread's free memory back to the system.
    pub release_memory: fn(),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for `shutdown`, or closed the input.
    Orderly,
    /// The client sent `exit` with no `shutdown`, or a frame that cannot be read.
    Abrupt,
}

pub fn serve(host: Host) -> io::Result<Ending> {
    // An idle worker cannot be asked to give its memory back, so it ends instead.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_keep_alive(2 * REST)
        .thread_stack_size(host.stack_bytes)
        .build()?;
    let (incoming, input) = mpsc::channel(64);
    thread::Builder::new().spawn(move || {
        let mut stdin = io::stdin().lock();
        while incoming.blocking_send(frames::read(&mut stdin)).is_ok() {}
    })?;
    let ((output, mut outgoing), (writing, written)) = (mpsc::unbounded_channel(), oneshot::channel::<()>());
    thread::Builder::new().spawn(move || {
        let (_writing, mut stdout) = (writing, io::stdout().lock());
        while outgoing.blocking_recv().flatten().is_some_and(|message| frames::write(&mut stdout, &message).is_ok()) {}
    })?;
    let ending = runtime.block_on(async {
        let mut running = JoinSet::new();
        let ending = dispatch(host, input, &output, &mut running).await;
        let last_replies = async {
            while running.join_next().await.is_some() {}
            _ = output.send(None);
            _ = written.await;
        };
        _ = timeout(GRACE, last_replies).await;
        ending
    });
    runtime.shutdown_background();
    Ok(ending)
}

async fn dispatch(
    host: Host,
    mut input: mpsc::Receiver<Result<Message, Stop>>,
    output: &Output,
    running: &mut JoinSet<()>,
) -> Ending {
    let (mut service, socket) = Server::service(host, output.clone());
    let ((requests, mut responses), to_client) = (socket.split(), output.clone());
    tokio::spawn(requests.map(move |request| _ = to_client.send(Some(Outgoing::Request(request)))).collect::<()>());
    let (mut on_exit, mut rest) = (Ending::Abrupt, REST);
    loop {
        while running.try_join_next().is_some() {}
        let Ok(next) = timeout(rest, input.recv()).await else {
            service.inner().tidy();
            checking::on_every_thread(host.release_memory);
            rest *= 2;
            continue;
        };
        rest = REST;
        let request = match next.unwrap_or(Err(Stop::Closed)) {
            Ok(Message::Request(request)) => request,
            Ok(Message::Response(response)) => {
                _ = responses.send(response).await;
                continue;
            }
            Err(Stop::Closed) => return Ending::Orderly,
            Err(Stop::Malformed) => {
                _ = output.send(Some(Outgoing::Response(Response::from_error(Id::Null, Error::parse_error()))));
                return Ending::Abrupt;
            }
        };
        match (request.method(), request.params()) {
            // `lsp-types` misspells `workspace.diagnostics`, so its form of the capabilities has lost that.
            ("initialize", Some(params)) => service.inner().peer.declare(params["capabilities"].clone()),
            ("shutdown", _) => on_exit = Ending::Orderly,
            ("exit", _) => {
                drop(service.call(request));
                return on_exit;
            }
            _ => {}
        }
        let output = output.clone();
        let reply = reply::of(service.call(request).map(|response| response.ok().flatten()));
        let mut handler = Box::pin(reply.map(move |reply| reply.into_iter().for_each(|it| _ = output.send(Some(it)))));
        // It applies its edit or takes its view now, before the next message does.
        if (&mut handler).now_or_never().is_none() {
            running.spawn(handler);
        }
    }
}
