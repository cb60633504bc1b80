//! A tile's part in a cycle whose period divides 4.

/// Byte p is its state in the generations that are p mod 4.
#[derive(Clone, Copy)]
pub(crate) struct Phases(u32);

impl Phases {
    const LOWEST_BITS: u32 = 0x0101_0101;

    #[inline(always)]
    pub fn new(states: [u8; 4]) -> Phases {
        Phases(u32::from_le_bytes(states))
    }

    #[inline(always)]
    pub fn states(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    #[inline]
    pub fn state(self, generation: u64) -> u8 {
        (self.0 >> (generation % 4 * 8)) as u8
    }

    /// Whether it is only ever in states 0 and 1.
    #[inline]
    pub fn has_two_states(self) -> bool {
        self.0 & !Self::LOWEST_BITS == 0
    }

    /// If it has two states, bit p is that of phase p.
    #[inline]
    pub fn bits(self) -> u8 {
        // The product has the lowest bit of each byte once in its highest byte.
        (self.0.wrapping_mul(0x0102_0408) >> 24) as u8
    }

    pub fn from_bits(bits: u8) -> Phases {
        Phases::new([0, 1, 2, 3].map(|phase| bits >> phase & 1))
    }

    #[inline]
    pub fn period(self) -> u32 {
        Phases::period_of_all([self])
    }

    /// The least period of some tiles together.
    #[inline]
    pub fn period_of_all(tiles: impl IntoIterator<Item = Phases>) -> u32 {
        let (mut changes_in_one, mut changes_in_two) = (0, 0);
        for Phases(states) in tiles {
            changes_in_one |= states ^ states.rotate_left(8);
            changes_in_two |= states ^ states.rotate_left(16);
        }
        // Which it is cannot be predicted, so there is no branch.
        1 << (u8::from(changes_in_one != 0) + u8::from(changes_in_two != 0))
    }
}
