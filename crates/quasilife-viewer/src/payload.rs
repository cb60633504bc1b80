//! A frame's bytes: the length of some JSON in four bytes, the JSON, and then the arrays that it points to.
//! Numbers are little-endian, and each array starts at a multiple of four.

use quasilife::Result;
use serde::Serialize;

/// Where an array starts after the JSON, and its length, in bytes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Slice(usize, usize);

#[derive(Default)]
pub(super) struct Payload(Vec<u8>);

impl Payload {
    fn add(&mut self, fill: impl FnOnce(&mut Vec<u8>)) -> Slice {
        let start = self.0.len().next_multiple_of(4);
        self.0.resize(start, 0);
        fill(&mut self.0);
        Slice(start, self.0.len() - start)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Slice {
        self.add(|out| out.extend_from_slice(bytes))
    }

    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) -> Slice {
        self.add(|out| words.into_iter().for_each(|word| out.extend_from_slice(&word.to_le_bytes())))
    }

    /// As pairs of 32-bit floats.
    pub fn points(&mut self, points: impl Iterator<Item = [f64; 2]>) -> Slice {
        self.words(points.flatten().map(|coordinate| (coordinate as f32).to_bits()))
    }

    pub fn headed_by(self, header: &impl Serialize) -> Result<Vec<u8>> {
        let mut json = serde_json::to_vec(header).map_err(std::io::Error::from)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        Ok([&(json.len() as u32).to_le_bytes()[..], &json, &self.0].concat())
    }
}
