//! What a page can ask of its board.

use quasilife::{Error, Point, Result, Site};
use serde::{Deserialize, Serialize};

/// The most bytes in an order, not counting its body.
const MAX_ORDER_BYTES: usize = 64 << 10;
pub(super) const MAX_BODY_BYTES: usize = 64 << 20;

/// A point as a page holds it: whole x and y, then their fractions. Four doubles keep it precise however far out it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Spot(pub i64, pub i64, pub f64, pub f64);

impl Spot {
    pub fn of(point: Point) -> Spot {
        let [x, y] = point.floor();
        let [right, down] = point.relative_to(Point::whole(x, y));
        Spot(x, y, right, down)
    }

    pub fn point(self) -> Point {
        let [x, y] = [self.0, self.1].map(|whole| whole.clamp(-Site::MAX_COORDINATE, Site::MAX_COORDINATE - 1));
        Point::whole(x, y).moved([self.2, self.3].map(|fraction| fraction.clamp(0.0, 1.0)))
    }

    pub fn site(self) -> Site {
        Site::near(self.point())
    }
}

/// One request. A message is an order as a line of JSON, and then the bytes of its body if it takes one.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub(super) enum Order {
    /// Begins with the pattern that the server was given, or else with the first scene.
    Begin,
    /// Takes up where a lost connection left off. The body is the backup of the start, and if there is a `later` age, a line
    /// with the backup of that.
    Resume { age: u64, later: Option<u64> },
    /// Opens a link, and runs it to an age. The body is the link's text of the pattern.
    Link {
        kind: LinkKind,
        age: u64,
        /// Whether the view is fitted to the pattern at that age.
        #[serde(default)]
        fits: bool,
    },
    /// The last frame has been drawn.
    Seen,
    /// `size` is in pixels, and `scale` in pixels to an edge.
    Look { centre: Spot, size: [f64; 2], scale: f64 },
    /// What hides parts of the view. Each is left, top, right and bottom, in pixels from its middle.
    Panels { panels: Vec<[f64; 4]> },
    /// Looks at the whole pattern.
    Fit,
    /// Whether the view follows the pattern, and whether its trail is drawn.
    Follow { camera: bool, trail: bool },
    /// The pointer is at a point, or off the board.
    Hover { at: Option<Spot> },
    /// Labels the object at a point.
    Identify { at: Option<Spot> },

    /// Runs the pattern.
    Play,
    /// Stops the run where it is.
    Pause,
    /// Pauses, and gives up the exports too.
    Stop,
    /// Goes on by one generation.
    Step,
    /// Goes back by one generation.
    Back,
    /// Goes back to the last edit.
    Reset,
    /// In generations a second. None is flat out.
    Speed { rate: Option<f64> },

    /// Starts a stroke. One that starts on a tile in its own state erases.
    Press { at: Spot, state: u8, radius: f64 },
    /// Carries a stroke on.
    Drag { to: Spot },
    /// Ends a stroke.
    Lift,
    /// Takes back the last run or edit.
    Undo,
    /// Takes back the last edit, and any run since.
    UndoEdit,
    /// Does again what was taken back.
    Redo,
    /// Kills every tile.
    Clear,
    /// Drops random tiles in the middle of the view.
    Soup { density: f64, seed: u64 },
    /// Goes to another tiling. `seed` is for the soup that takes the place of a pattern.
    Tiling { name: String, embedded: bool, seed: u64 },
    /// Changes which tiles are neighbours.
    Neighbourhood { name: String },
    /// Changes the rule to the one with a name.
    Rule { text: String },
    /// The body is the text of a rule table.
    Table,
    /// Shows a ready-made pattern.
    Scene { id: String, seed: u64 },

    /// Selects the live tiles within a polygon.
    Select { outline: Vec<Spot> },
    /// Selects the object at a point.
    SelectObject { at: Spot },
    /// Selects every live tile.
    SelectAll,
    /// Kills the selected tiles.
    Delete,
    /// Takes the selection in hand, by a point or else by its middle.
    Move { from: Option<Spot> },
    /// Turns what is in hand, or else the selection.
    Turn { sense: Sense },
    /// Flips what is in hand, or else the selection.
    Flip,
    /// Puts down what is in hand, at a point or else where its ghost is.
    Place { at: Option<Spot> },
    /// Lets go of what is in hand, or else of the selection and the label.
    Cancel,

    /// Takes an object of the menu in hand, by its word and its tiling. It stays in hand when it is put down.
    Take { object: String, tiling: String, at: Spot },
    /// Takes a pattern in hand, or starts a new board with it. The body is its text.
    Paste { at: Spot },
    /// Starts a new board with a file, which is the body. It may hold whatever can be pasted.
    Open { name: String },
    /// Writes a file of the pattern, or a picture.
    Export {
        format: String,
        palette: String,
        #[serde(default)]
        framing: PictureFraming,
    },
}

/// How a link gives its pattern.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum LinkKind {
    Soup,
    Object,
    Tiles,
}

/// Which way a piece is turned.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Sense {
    Clockwise,
    Anticlockwise,
}

/// What an exported picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PictureFraming {
    /// The whole pattern.
    #[default]
    Pattern,
    /// What is on the screen, with the trail.
    View,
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
        matches!(self.order, Order::Pause | Order::Stop)
    }
}
