//! Writing files: whole or not at all, in the format that is asked for.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::draw::{FilmOptions, Panels, Picture, PictureOptions, write_gif};
use crate::error::invalid;
use crate::format::{Format, TraceFormat, is_gzip, qlife, snapshot, square, trace, vtu};
use crate::{Address, Error, Interrupt, Pattern, Result, RunOptions, Trace};

/// A file that takes its name only on [`commit`](Self::commit). Until then, any earlier file of that name is untouched.
/// Creating one shows, before any work is done, whether the path can be written.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    /// The name that was given, which may be a link's, ends in `.gz`.
    is_gzip: bool,
    writer: BufWriter<File>,
    /// None for a pipe or a device, which cannot be replaced and is written directly.
    draft: Option<tempfile::TempPath>,
}

impl WholeFile {
    /// Starts a file.
    pub fn create(path: impl AsRef<Path>) -> Result<WholeFile> {
        let path = path.as_ref();
        WholeFile::start(path).map_err(|error| error.in_file(path))
    }

    fn start(path: &Path) -> Result<WholeFile> {
        let (earlier, is_gzip) = (path.metadata().ok(), is_gzip(path));
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(WholeFile {
                path: path.into(),
                is_gzip,
                writer: BufWriter::new(File::create(path)?),
                draft: None,
            });
        }
        // Through a link, it is the file behind it that is replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder =
            path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| invalid!("there is no such folder"))?;
        let draft = tempfile::Builder::new().prefix(".quasilife-").make_in(folder, |name| File::create_new(name))?;
        let (file, draft) = draft.into_parts();
        earlier.map_or(Ok(()), |earlier| file.set_permissions(earlier.permissions()))?;
        Ok(WholeFile { path, is_gzip, writer: BufWriter::new(file), draft: Some(draft) })
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> Result<()> {
        let committed = self.writer.flush().and_then(|()| match self.draft {
            Some(draft) => self.writer.get_ref().sync_all().and_then(|()| Ok(draft.persist(&self.path)?)),
            None => Ok(()),
        });
        committed.map_err(|error| Error::from(error).in_file(self.path))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A destination that refuses more once a job is interrupted.
struct Interruptible<'a> {
    out: &'a mut dyn Write,
    interrupt: &'a Interrupt,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.interrupt.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// What a snapshot or a picture shows besides the tiles that are not dead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Frame {
    /// So many rings of neighbours. A picture is the rectangle that holds about as many.
    Margin(u32),
    /// Just these tiles, dead or not.
    Tiles(Vec<Address>),
}

impl Default for Frame {
    fn default() -> Frame {
        Frame::Margin(2)
    }
}

impl Frame {
    /// The tiles that a snapshot of a pattern holds.
    pub fn tiles(&self, pattern: &Pattern) -> Result<Vec<Address>> {
        match self {
            Frame::Margin(rings) => snapshot::with_margin(pattern, *rings),
            Frame::Tiles(tiles) => Ok(tiles.clone()),
        }
    }
}

/// How to write a pattern. Each format heeds what applies to it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// What to show.
    pub frame: Frame,
    /// How a picture looks.
    pub picture: PictureOptions,
    /// Which later generations a picture shows.
    pub film: FilmOptions,
    /// How to run the pattern for them.
    pub run: RunOptions,
}

impl Pattern {
    /// Writes this pattern to a file, in the format of its extension.
    pub fn save(&self, path: impl AsRef<Path>, options: &WriteOptions) -> Result<()> {
        self.write_file(Format::of(path.as_ref())?, options, WholeFile::create(path)?)
    }

    /// Fills a file with this pattern, gzipped if its name ends in `.gz`, and commits it.
    pub fn write_file(&self, format: Format, options: &WriteOptions, mut file: WholeFile) -> Result<()> {
        let mut fill = || {
            if !file.is_gzip {
                return self.write(format, options, &mut file);
            }
            // The encoder ends its stream when it is dropped, and could not report a failure of the file then.
            let mut packed = Vec::new();
            let encoder = niffler::get_writer(Box::new(&mut packed), niffler::Format::Gzip, niffler::Level::Six);
            self.write(format, options, &mut BufWriter::new(encoder.map_err(io::Error::other)?))?;
            Ok(file.write_all(&packed)?)
        };
        fill().map_err(|error| match error {
            Error::Interrupted => error,
            _ => error.in_file(&file.path),
        })?;
        file.commit()
    }

    /// Writes this pattern in a format.
    pub fn write(&self, format: Format, options: &WriteOptions, out: &mut dyn Write) -> Result<()> {
        let interrupt = &options.run.interrupt;
        let written = self.write_unwatched(format, options, &mut Interruptible { out, interrupt });
        interrupt.check().and(written)
    }

    fn write_unwatched(&self, format: Format, options: &WriteOptions, out: &mut dyn Write) -> Result<()> {
        format.check(self)?;
        let picture = || match &options.frame {
            _ if options.film.panels != Panels::One => Picture::strip(self, options),
            Frame::Margin(rings) => Picture::around(self, *rings, &options.picture),
            Frame::Tiles(tiles) => Ok(Picture::of_tiles(self, tiles, &options.picture)),
        };
        let tiles = || options.frame.tiles(self);
        match format {
            Format::Qlife => qlife::write(self, out),
            Format::Snapshot => snapshot::write(self, &tiles()?, out),
            Format::Vtu => vtu::write(self, tiles, out),
            Format::Svg => picture()?.write_svg(out),
            Format::Png => picture()?.write_png(out),
            Format::Gif => write_gif(self, options, out),
            _ => Ok(out.write_all(square::write(format, &self.projected()?)?.as_bytes())?),
        }
    }
}

impl Trace {
    /// Writes this trace in a format. For data the pattern is run again, so that a long path is never held in memory.
    pub fn write(&self, format: TraceFormat, options: &WriteOptions, out: &mut dyn Write) -> Result<()> {
        match format {
            TraceFormat::Csv => trace::write_csv(self, &options.run, out),
            TraceFormat::Json => trace::write_json(self, &options.run, out),
            TraceFormat::Svg => Picture::of_trace(self, &options.picture)?.write_svg(out),
            TraceFormat::Png => Picture::of_trace(self, &options.picture)?.write_png(out),
        }
    }
}
