//! Numbers that take only the bits that they need, the lowest bit first.

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    waiting: u128,
    count: u32,
}

impl Writer {
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// The lowest `width` bits, up to 64.
    pub fn fixed(&mut self, number: u64, width: u32) {
        self.waiting |= (u128::from(number) & mask(width)) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.waiting as u8);
            (self.waiting, self.count) = (self.waiting >> 8, self.count - 8);
        }
    }

    /// An exponential Golomb code: one bit more than `order` for a number that fits in those, and two
    /// further bits for each doubling.
    pub fn golomb(&mut self, number: u64, order: u32) {
        let high = (u128::from(number) >> order) + 1;
        self.fixed(0, high.ilog2());
        self.fixed(1, 1);
        self.fixed(high as u64, high.ilog2());
        self.fixed(number, order);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.fixed(0, 7);
        self.bytes
    }
}

/// Each method gives `None` if the bytes end first, or no [`Writer`] can have made them.
pub struct Reader<'a> {
    bytes: &'a [u8],
    waiting: u128,
    count: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, waiting: 0, count: 0 }
    }

    pub fn fixed(&mut self, width: u32) -> Option<u64> {
        if width > u64::BITS {
            return None;
        }
        while self.count < width {
            self.waiting |= u128::from(*self.bytes.split_off_first()?) << self.count;
            self.count += 8;
        }
        let number = self.waiting & mask(width);
        (self.waiting, self.count) = (self.waiting >> width, self.count - width);
        Some(number as u64)
    }

    pub fn golomb(&mut self, order: u32) -> Option<u64> {
        let mut width = 0;
        while self.fixed(1)? == 0 {
            width += 1;
        }
        let (high, low) = (self.fixed(width)?, self.fixed(order)?);
        let high = u64::try_from(u128::from(high) + mask(width)).ok()?;
        u64::try_from(u128::from(high) << order | u128::from(low)).ok()
    }
}

/// How many bits `number` has.
pub fn width_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

fn mask(width: u32) -> u128 {
    (1 << width) - 1
}
