//! What the square grid's formats have in common: Golly's way to name a rule and a grid, and the things that a file holds.

use super::canvas::{Canvas, Cells, States};
use crate::error::{invalid, quoted};
use crate::source::Source;
use crate::tiling::Boundary;
use crate::{Count, Error, ReadOptions, Result, Rule};

/// The most bytes in a text that is written.
const MAX_TEXT: usize = 1 << 30;

/// A pattern as a file has it.
pub(super) struct Board {
    pub header: Header,
    pub cells: Cells,
}

/// All but the cells.
#[derive(Clone, Default)]
pub(super) struct Header {
    pub rule: Rule,
    pub boundary: Boundary,
    pub generation: Count,
    pub name: Option<String>,
    pub comments: Vec<String>,
    /// The file's rule is LifeHistory.
    pub history: bool,
    /// What stands whatever the file says.
    pub imposed: ReadOptions,
}

impl Header {
    /// Takes the rule and the grid from a text such as `B3/S23:T30,20`.
    pub fn read_rule(&mut self, source: Source, text: &str) -> Result<()> {
        let name = text.split(':').next().unwrap_or(text).trim();
        if self.imposed.boundary.is_none() {
            self.boundary = split_grid(text).map_err(|error| source.place(text, error))?.1.unwrap_or_default();
        }
        self.history = name.eq_ignore_ascii_case("LifeHistory");
        if self.imposed.rule.is_some() || self.history {
            return Ok(());
        }
        // Old files leave out an empty list of survivals.
        let only_births = name.strip_prefix(['B', 'b']).is_some_and(|rest| rest.parse::<u64>().is_ok());
        let rule = if only_births { format!("{name}/S").parse() } else { name.parse() };
        self.rule = rule.map_err(|error| source.place(text, error))?;
        Ok(())
    }

    pub fn read_generation(&mut self, source: Source, text: &str) -> Result<()> {
        self.generation = text.replace(',', "").parse().map_err(|error| source.place(text, error))?;
        Ok(())
    }

    /// Takes a line of RLE or macrocell that starts with `#` and means nothing more.
    pub fn read_remark(&mut self, line: &str) {
        let text = &line[1..];
        match text.split_at_checked(1).filter(|(_, rest)| rest.is_empty() || rest.starts_with(char::is_whitespace)) {
            Some(("N", name)) if self.name.is_none() && !name.is_empty() => self.name = Some(name.trim().into()),
            Some(("C" | "c" | "D" | "O", comment)) => self.add_comment(comment),
            _ => self.add_comment(text),
        }
    }

    /// Takes the text after a comment's mark. Indentation past the first space is the author's.
    pub fn add_comment(&mut self, text: &str) {
        self.comments.push(text.strip_prefix(' ').unwrap_or(text).into());
    }

    pub fn canvas(&self) -> Canvas {
        Canvas::new(match self.rule.states() {
            2 if self.history => States::History,
            2 => States::Two,
            count => States::Many(count),
        })
    }

    /// The width and height of a bounded grid.
    pub fn sides(&self) -> Option<(u64, u64)> {
        match self.boundary {
            Boundary::Plane { width, height } | Boundary::Torus { width, height } => Some((width, height)),
            _ => None,
        }
    }

    /// What follows a rule's name to say where the grid ends.
    pub fn grid_suffix(&self) -> String {
        match self.boundary {
            Boundary::Plane { width, height } => format!(":P{width},{height}"),
            Boundary::Torus { width, height } => format!(":T{width},{height}"),
            _ => String::new(),
        }
    }

    /// The rule and the grid, unless they are what a reader assumes.
    pub fn unusual_rule(&self) -> Option<String> {
        (self.rule != Rule::default() || self.sides().is_some()).then(|| format!("{}{}", self.rule, self.grid_suffix()))
    }

    /// The name and the comments, a line at a time, each after its mark.
    pub fn remarks(&self, name_mark: &str, comment_mark: &str) -> String {
        let name = self.name.iter().map(|name| format!("{name_mark} {}", name.replace(['\n', '\r'], " ")));
        let lines = self.comments.iter().flat_map(|comment| Source(comment).lines());
        let comments = lines.map(|line| format!("{comment_mark} {line}"));
        name.chain(comments).map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

impl Board {
    /// Fails if the cells are so many that writing them out one by one is hopeless.
    pub fn check_population(&self, most: u64) -> Result<()> {
        match &self.cells {
            Cells::Tree(tree) if *tree.population() > most.into() => Err(too_long()),
            _ => Ok(()),
        }
    }
}

/// Fails if a text of this many bytes is not to be written.
pub(super) fn check_length(bytes: u128) -> Result<()> {
    if bytes > MAX_TEXT as u128 { Err(too_long()) } else { Ok(()) }
}

fn too_long() -> Error {
    Error::Limit("the pattern is too large for this format; a macrocell file (.mc) holds any size".into())
}

/// A rule's name, and the grid that follows it after a colon.
pub(in crate::format) fn split_grid(text: &str) -> Result<(&str, Option<Boundary>)> {
    let Some((name, grid)) = text.split_once(':') else { return Ok((text.trim(), None)) };
    let grid = grid.split_whitespace().collect::<String>().to_ascii_uppercase();
    let unsupported = |what| {
        let message = format!("the rule {} is not supported: {what}, and only :P and plain :T grids are", quoted(text));
        Err(Error::Unsupported(message))
    };
    let sides = || {
        let (width, height) = grid.get(1..).map(|size| size.split_once(',').unwrap_or((size, size)))?;
        Some((width.parse().ok()?, height.parse().ok()?))
    };
    let boundary = match (grid.chars().next(), sides()) {
        (Some('K'), _) => return unsupported("its grid is a Klein bottle"),
        (Some('C'), _) => return unsupported("its grid is a cross-surface"),
        (Some('S'), _) => return unsupported("its grid is a sphere"),
        (Some('T'), _) if grid.contains(['+', '-']) => return unsupported("its grid is a shifted torus"),
        (Some('P' | 'T'), Some((0, 0))) => Boundary::Open,
        (Some('P'), Some((width, height))) => Boundary::Plane { width, height },
        (Some('T'), Some((width, height))) => Boundary::Torus { width, height },
        _ => return Err(invalid!("the rule {} should end in a grid such as :P30,20 or :T30,20", quoted(text))),
    };
    Ok((name.trim(), Some(boundary)))
}
