use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// One named stream of a seed. Drawing from one stream never changes what another gives.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64, stream: &str) -> Random {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        // FNV-1a, since the standard library's hashers may change between releases.
        let hash = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        generator.set_stream(stream.bytes().fold(0xcbf2_9ce4_8422_2325, hash));
        Random(generator)
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    /// A number from 0 to `max`, both included.
    pub fn up_to(&mut self, max: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * (u128::from(max) + 1)) >> 64) as u64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// One of the items, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.up_to(items.len().checked_sub(1)? as u64) as usize)
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.up_to(N as u64 - 1) as usize]
    }

    /// A number from 1 to `max`, as likely to have few binary digits as many.
    pub fn on_any_scale(&mut self, max: u64) -> u64 {
        let low = 1 << self.up_to(max.max(1).ilog2().into());
        low + self.up_to((low - 1).min(max.saturating_sub(low)))
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
