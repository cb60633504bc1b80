//! The numbers of a `<DataArray>`: as text, or in binary that is inline or appended, base64 or raw, plain or zlib.
//!
//! Plain binary is a header with the count of bytes, then the bytes. Compressed binary is a header of the count of blocks,
//! their size, the last one's size and each one's packed size, then the zlib blocks. The header may have been put into
//! base64 apart from what follows it. The mesh says how long each array must be, so nothing more is ever inflated.

use std::borrow::Cow;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::document::Element;
use crate::error::{invalid, quoted};
use crate::{Error, Result};

/// The most bytes to which an array may inflate.
const MAX_BYTES: u64 = 256 << 20;
const BLOCK_BYTES: usize = 1 << 16;

/// What a file says of all its arrays.
pub(super) struct Encoding<'a> {
    is_big_endian: bool,
    /// Empty if there is none. It matters only to binary arrays.
    compressor: String,
    header_width: usize,
    appended: Appended<'a>,
}

enum Appended<'a> {
    Base64(&'a [u8]),
    Raw(&'a [u8]),
}

fn cut_short() -> Error {
    invalid!("its data ends too soon")
}

/// Decodes until `is_enough` is satisfied. Blanks mean nothing, and padding may stand within the text.
fn decode(text: &[u8], is_enough: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
    let mut letters = text.iter().copied().take_while(|&letter| letter != b'<').filter(|c| !c.is_ascii_whitespace());
    let (mut bytes, mut piece) = (Vec::new(), Vec::new());
    while !is_enough(&bytes) {
        piece.clear();
        for letter in letters.by_ref() {
            piece.push(letter);
            if piece.len() % 4 == 0 && (letter == b'=' || piece.len() >= BLOCK_BYTES + bytes.len()) {
                break;
            }
        }
        if piece.is_empty() {
            break;
        }
        STANDARD.decode_vec(&piece, &mut bytes).map_err(|_| invalid!("its base64 is damaged"))?;
    }
    Ok(bytes)
}

impl<'a> Encoding<'a> {
    /// `bytes` is the whole file, before it was taken as text.
    pub fn new(root: &Element, appended: Option<&'a Element>, bytes: &'a [u8]) -> Encoding<'a> {
        let compressor = root.attribute("compressor").unwrap_or_default().to_owned();
        let after_mark = |bytes: &'a [u8]| bytes.splitn(2, |&byte| byte == b'_').nth(1).unwrap_or_default();
        let appended = match appended {
            Some(element) if element.attribute("encoding") == Some("raw") => {
                let tag = b"<AppendedData";
                Appended::Raw(after_mark(&bytes[bytes.windows(tag.len()).position(|at| at == tag).unwrap_or(0)..]))
            }
            _ => Appended::Base64(after_mark(appended.map_or("", |element| &element.text).as_bytes())),
        };
        Encoding {
            is_big_endian: root.attribute("byte_order") == Some("BigEndian"),
            compressor,
            header_width: if root.attribute("header_type") == Some("UInt64") { 8 } else { 4 },
            appended,
        }
    }

    /// The numbers of an array, which must have `count` of them.
    pub fn numbers(&self, array: &Element, count: usize) -> Result<Vec<f64>> {
        let name = quoted(array.attribute("Name").unwrap_or(&array.parent));
        self.read(array, count).map_err(|cause| array.place(invalid!("the array {name} cannot be read: {cause}")))
    }

    fn read(&self, array: &Element, count: usize) -> Result<Vec<f64>> {
        let format = array.attribute("format").unwrap_or("ascii");
        if format == "ascii" {
            let number = |word: &str| word.parse().map_err(|_| invalid!("found {} among its numbers", quoted(word)));
            let words = array.text.split_whitespace();
            return match words.clone().count() {
                found if found == count => words.map(number).collect(),
                found => Err(invalid!("it has {found} numbers where the mesh needs {count}")),
            };
        }
        if self.is_compressed() && self.compressor != "vtkZLibDataCompressor" {
            return Err(invalid!("the compressor {} is not supported; save with zlib", quoted(&self.compressor)));
        }
        let (width, value): (usize, fn(u64) -> f64) = match array.attribute("type").unwrap_or_default() {
            "Int8" => (1, |bits| (bits as i8).into()),
            "Int16" => (2, |bits| (bits as i16).into()),
            "Int32" => (4, |bits| (bits as i32).into()),
            "Int64" => (8, |bits| bits as i64 as f64),
            "UInt8" => (1, |bits| bits as f64),
            "UInt16" => (2, |bits| bits as f64),
            "UInt32" => (4, |bits| bits as f64),
            "UInt64" => (8, |bits| bits as f64),
            "Float32" => (4, |bits| f32::from_bits(bits as u32).into()),
            "Float64" => (8, f64::from_bits),
            other => return Err(invalid!("{} is not a type of number", quoted(other))),
        };
        let onwards = |data: &'a [u8]| data.get(array.count("offset")?..).ok_or_else(cut_short);
        let is_whole = |bytes: &[u8]| self.layout(bytes).is_some();
        let stored = match (format, &self.appended) {
            ("binary", _) => Cow::Owned(decode(array.text.as_bytes(), |_| false)?),
            ("appended", Appended::Base64(data)) => Cow::Owned(decode(onwards(data)?, is_whole)?),
            ("appended", Appended::Raw(data)) => Cow::Borrowed(onwards(data)?),
            _ => return Err(invalid!("the format {} is not ascii, binary or appended", quoted(format))),
        };
        let bytes = self.unpack(&stored, (count * width) as u64)?;
        Ok(bytes.chunks(width).map(|number| value(self.whole(number))).collect())
    }

    fn is_compressed(&self) -> bool {
        !self.compressor.is_empty()
    }

    fn whole(&self, bytes: &[u8]) -> u64 {
        let shift_in = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
    }

    /// An array's header and what it describes, unless some of either is missing.
    fn layout<'b>(&self, mut stored: &'b [u8]) -> Option<(Vec<u64>, &'b [u8])> {
        let first = self.whole(stored.get(..self.header_width)?) as usize;
        let (fields, first_size) = if self.is_compressed() { (first.checked_add(3)?, 3) } else { (1, 0) };
        let header = stored.split_off(..fields.checked_mul(self.header_width)?)?;
        let header: Vec<_> = header.chunks(self.header_width).map(|field| self.whole(field)).collect();
        let size = header[first_size..].iter().try_fold(0u64, |sum, &size| sum.checked_add(size))?;
        Some((header, stored.get(..size as usize)?))
    }

    fn unpack(&self, stored: &[u8], expected: u64) -> Result<Vec<u8>> {
        let (header, mut data) = self.layout(stored).ok_or_else(cut_short)?;
        let stated = match header[..] {
            [size] => size,
            [blocks, size, 0, ..] => blocks.saturating_mul(size),
            _ => header[0].saturating_sub(1).saturating_mul(header[1]).saturating_add(header[2]),
        };
        if stated > MAX_BYTES {
            return Err(invalid!("it inflates to {stated} bytes, past the limit of {} MiB", MAX_BYTES >> 20));
        }
        if stated != expected {
            return Err(invalid!("it has {stated} bytes where the mesh needs {expected}"));
        }
        if !self.is_compressed() {
            return Ok(data.to_vec());
        }
        let mut bytes = Vec::new();
        for (block, &size) in header[3..].iter().enumerate() {
            let packed = data.split_off(..size as usize).ok_or_else(cut_short)?;
            let mut inflated = ZlibDecoder::new(packed).take(expected + 1 - bytes.len() as u64);
            inflated.read_to_end(&mut bytes).map_err(|cause| invalid!("its block {block} is damaged: {cause}"))?;
            if bytes.len() as u64 > expected {
                return Err(invalid!("its block {block} inflates past the stated limit of {expected} bytes"));
            }
        }
        if bytes.len() as u64 == expected { Ok(bytes) } else { Err(cut_short()) }
    }
}

/// Writes little-endian numbers inline, compressed, under a header of 32-bit fields.
pub(super) fn write(attributes: &str, bytes: impl IntoIterator<Item = u8>, out: &mut dyn Write) -> Result<()> {
    let bytes: Vec<_> = bytes.into_iter().collect();
    let mut header = vec![bytes.len().div_ceil(BLOCK_BYTES), BLOCK_BYTES, bytes.len() % BLOCK_BYTES];
    let mut packed = Vec::new();
    for block in bytes.chunks(BLOCK_BYTES) {
        let before = packed.len();
        let mut encoder = ZlibEncoder::new(&mut packed, Compression::default());
        encoder.write_all(block)?;
        header.push(encoder.finish()?.len() - before);
    }
    let header: Vec<_> = header.into_iter().flat_map(|field| (field as u32).to_le_bytes()).collect();
    let (header, packed) = (STANDARD.encode(header), STANDARD.encode(packed));
    Ok(writeln!(out, r#"    <DataArray {attributes} format="binary">{header}{packed}</DataArray>"#)?)
}
