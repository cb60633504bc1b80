//! What a page can ask of its board.

use quasilife::internal::MAX_COORDINATE;
use quasilife::{Error, Point, Result, Site};
use serde::{Deserialize, Serialize};

/// The most bytes in an order, not counting its body.
const MAX_ORDER_BYTES: usize = 64 << 10;
pub(super) const MAX_BODY_BYTES: usize = 64 << 20;

/// A point as a page holds it: whole x and y, then their fractions. Four doubles keep it precise however far out it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Spot(pub i64, pub i64, pub f64, pub f64);

impl Spot {
    pub fn of(point: Point) -> Spot {
        let [x, y] = point.floor();
        let [right, down] = point.relative_to(Point::whole(x, y));
        Spot(x, y, right, down)
    }

    pub fn point(self) -> Point {
        let [x, y] = [self.0, self.1].map(|whole| whole.clamp(-MAX_COORDINATE, MAX_COORDINATE - 1));
        Point::whole(x, y).moved([self.2, self.3].map(|fraction| fraction.clamp(0.0, 1.0)))
    }

    pub fn site(self) -> Site {
        Site::near(self.point())
    }
}

/// One request. A message is an order as a line of JSON, and then the bytes of its body if it takes one.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(super) enum Order {
    /// Begins with the pattern that the server was given, or else with the first scene.
    Begin,
    /// Takes up where a lost connection left off. The body is a backup.
    Resume {
        age: u64,
    },
    /// The last frame has been drawn.
    Seen,
    /// `size` is in pixels, and `scale` in pixels to an edge.
    Look {
        centre: Spot,
        size: [f64; 2],
        scale: f64,
    },
    Fit,
    Follow {
        camera: bool,
        trail: bool,
    },
    Hover {
        at: Option<Spot>,
    },
    Identify {
        at: Option<Spot>,
    },

    Play,
    Pause,
    Step,
    Back,
    Reset,
    /// In generations a second. None is flat out.
    Speed {
        rate: Option<f64>,
    },

    /// Starts a stroke. One that starts on a tile in its own state erases.
    Press {
        at: Spot,
        state: u8,
        radius: f64,
    },
    Drag {
        to: Spot,
    },
    Lift,
    Undo,
    Redo,
    Clear,
    Soup {
        density: f64,
        seed: u64,
    },
    Tiling {
        name: String,
        embedded: bool,
        seed: u64,
    },
    Neighbourhood {
        name: String,
    },
    Rule {
        text: String,
    },
    Scene {
        id: String,
        seed: u64,
    },
    Place {
        object: String,
        at: Spot,
    },
    /// The body is the text.
    Paste {
        at: Spot,
    },
    /// The body is the file. Its name is only shown.
    Open {
        name: String,
    },
    Export {
        format: String,
        palette: String,
    },
}

/// An order and its body.
#[derive(Debug)]
pub struct Message {
    pub(super) order: Order,
    pub(super) body: Vec<u8>,
}

impl Message {
    /// The most bytes in a message: those of a file of 64 MiB, and of its order.
    pub const MAX_BYTES: usize = MAX_BODY_BYTES + MAX_ORDER_BYTES + 1;

    /// Reads what a page has sent.
    pub fn parse(bytes: &[u8]) -> Result<Message> {
        let (line, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
        if line.len() > MAX_ORDER_BYTES {
            return Err(Error::Limit(format!("an order holds at most {} KiB", MAX_ORDER_BYTES >> 10)));
        }
        let order = serde_json::from_slice(line)
            .map_err(|error| Error::Invalid(format!("the order is not understood: {error}")))?;
        Ok(Message { order, body: rest.get(1..).unwrap_or_default().to_vec() })
    }

    /// Whether whatever the board is running should be interrupted, so that this is heard at once.
    pub fn is_urgent(&self) -> bool {
        matches!(self.order, Order::Pause)
    }
}
