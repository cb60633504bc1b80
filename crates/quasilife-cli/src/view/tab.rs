//! One tab's connection. Its board has a thread of its own, so a busy board holds up neither its socket nor another tab.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use axum::extract::ws::{self, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use quasilife::board::{Board, Message};
use quasilife::{Interrupt, Pattern};
use tokio::sync::{self, OwnedSemaphorePermit, Semaphore};

const MAX_TABS: usize = 32;
/// A tab with more bytes than this waiting for its board is cut off.
const MAX_WAITING: usize = 3 * Message::MAX_BYTES;
/// What a waiting message counts for, besides its bytes.
const OVERHEAD: usize = 1024;

#[derive(Clone)]
pub struct Tabs {
    opening: Arc<Option<Pattern>>,
    seats: Arc<Semaphore>,
}

impl Tabs {
    pub fn new(opening: Option<Pattern>) -> Tabs {
        Tabs { opening: Arc::new(opening), seats: Arc::new(Semaphore::new(MAX_TABS)) }
    }
}

struct Letter {
    message: quasilife::Result<Message>,
    /// It is raised when an urgent message follows.
    brake: Interrupt,
    _room: OwnedSemaphorePermit,
}

pub async fn connect(State(tabs): State<Tabs>, upgrade: WebSocketUpgrade) -> Result<Response, StatusCode> {
    let seat = tabs.seats.try_acquire_owned().map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(upgrade.max_message_size(Message::MAX_BYTES).max_frame_size(Message::MAX_BYTES).on_upgrade(
        async move |socket| {
            let ((post, letters), (outbox, frames)) = (mpsc::channel(), sync::mpsc::channel(1));
            let (closing, mut brake) = (Interrupt::default(), Interrupt::default());
            let interrupt = closing.clone();
            // However the board ends, the socket closes, and the page connects again.
            std::thread::spawn(move || {
                let _seat = seat;
                attend(Board::new((*tabs.opening).clone(), interrupt)?, &letters, &outbox)
            });
            relay(socket, &post, frames, &mut brake).await;
            brake.raise();
            closing.raise();
        },
    ))
}

/// Carries messages and frames until either end has gone.
async fn relay(
    mut socket: WebSocket,
    post: &mpsc::Sender<Letter>,
    mut frames: sync::mpsc::Receiver<Vec<u8>>,
    brake: &mut Interrupt,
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
                std::mem::take(brake).raise();
            }
            post.send(Letter { message, brake: brake.clone(), _room }).ok()?;
        }
    }
}

fn attend(
    mut board: Board,
    letters: &mpsc::Receiver<Letter>,
    outbox: &sync::mpsc::Sender<Vec<u8>>,
) -> anyhow::Result<()> {
    let mut brake = Interrupt::default();
    loop {
        let first = match letters.recv_timeout(board.idle_time().unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            first => first.ok(),
        };
        for letter in first.into_iter().chain(letters.try_iter()) {
            brake = letter.brake;
            board.hear(letter.message, &brake);
        }
        board.work(&brake);
        if let Some(frame) = board.frame()? {
            outbox.blocking_send(frame)?;
        }
    }
}
