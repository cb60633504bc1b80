//! One tab's connection. Its board has a thread of its own, so a busy board holds up neither its socket nor another tab.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use axum::extract::ws::{self, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use quasilife::{Interrupt, Pattern};
use quasilife_viewer::{Board, Message};
use tokio::sync::{self, OwnedSemaphorePermit, Semaphore};

const MAX_TABS: usize = 32;
/// A tab with more bytes than this waiting for its board is cut off.
const MAX_WAITING: usize = 3 * Message::MAX_BYTES;
/// What a waiting message counts for, besides its bytes.
const OVERHEAD: usize = 1024;

#[derive(Clone)]
pub struct Tabs {
    opening: Arc<Option<Pattern>>,
    free_tabs: Arc<Semaphore>,
}

impl Tabs {
    pub fn new(opening: Option<Pattern>) -> Tabs {
        Tabs { opening: Arc::new(opening), free_tabs: Arc::new(Semaphore::new(MAX_TABS)) }
    }
}

struct WaitingMessage {
    message: quasilife::Result<Message>,
    /// It is raised when an urgent message follows.
    pause_asked: Interrupt,
    _room: OwnedSemaphorePermit,
}

pub async fn connect(State(tabs): State<Tabs>, upgrade: WebSocketUpgrade) -> Result<Response, StatusCode> {
    let permit = tabs.free_tabs.try_acquire_owned().map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(upgrade.max_message_size(Message::MAX_BYTES).max_frame_size(Message::MAX_BYTES).on_upgrade(
        async move |socket| {
            let ((to_board, inbox), (outbox, frames)) = (mpsc::channel(), sync::mpsc::channel(1));
            let (closing, mut pause_asked) = (Interrupt::default(), Interrupt::default());
            let interrupt = closing.clone();
            // However the board ends, the socket closes, and the page connects again.
            std::thread::spawn(move || {
                let _permit = permit;
                run_board(Board::new((*tabs.opening).clone(), super::jobs::start, interrupt)?, &inbox, &outbox)
            });
            relay(socket, &to_board, frames, &mut pause_asked).await;
            pause_asked.raise();
            closing.raise();
        },
    ))
}

/// Carries messages and frames until either end has gone.
async fn relay(
    mut socket: WebSocket,
    to_board: &mpsc::Sender<WaitingMessage>,
    mut frames: sync::mpsc::Receiver<Vec<u8>>,
    pause_asked: &mut Interrupt,
) -> Option<()> {
    let room = Arc::new(Semaphore::new(MAX_WAITING));
    loop {
        let received = tokio::select! {
            frame = frames.recv() => {
                socket.send(frame?.into()).await.ok()?;
                continue;
            }
            received = socket.recv() => received?.ok()?,
        };
        if let ws::Message::Text(_) | ws::Message::Binary(_) = received {
            let bytes = received.into_data();
            let _room = room.clone().try_acquire_many_owned((bytes.len() + OVERHEAD) as u32).ok()?;
            let message = Message::parse(&bytes);
            if message.as_ref().is_ok_and(Message::is_urgent) {
                std::mem::take(pause_asked).raise();
            }
            to_board.send(WaitingMessage { message, pause_asked: pause_asked.clone(), _room }).ok()?;
        }
    }
}

fn run_board(
    mut board: Board,
    inbox: &mpsc::Receiver<WaitingMessage>,
    outbox: &sync::mpsc::Sender<Vec<u8>>,
) -> anyhow::Result<()> {
    let mut pause_asked = Interrupt::default();
    loop {
        let first = match inbox.recv_timeout(board.idle_time().unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            first => first.ok(),
        };
        for waiting in first.into_iter().chain(inbox.try_iter()) {
            pause_asked = waiting.pause_asked;
            board.receive(waiting.message, &pause_asked);
        }
        board.work(&pause_asked);
        if let Some(frame) = board.frame()? {
            outbox.blocking_send(frame)?;
        }
    }
}
