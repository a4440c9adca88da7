//! Lists of strings that the build script lays out, so that they cost nothing until they are read.
//!
//! The build script includes this file, to place names where `find` will look.

/// Strings end to end. Unlike an array of `&str`, they need no relocation when the program is loaded.
pub struct StaticTexts {
    pub text: &'static str,
    /// Where each string starts, and then where the last ends.
    pub bounds: &'static [u32],
}

impl StaticTexts {
    #[inline]
    pub fn get(&self, index: usize) -> &'static str {
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }
}

/// Distinct strings in a hash table with open addressing.
pub struct StaticNames {
    pub names: StaticTexts,
    /// The index of a name plus one, or zero. Its length is a power of two, and most of it is empty.
    pub slots: &'static [u16],
}

impl StaticNames {
    /// The slots to try for `name`, in order.
    #[inline]
    pub fn probes(name: &str, slot_count: usize) -> impl Iterator<Item = usize> {
        let sum = name.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(33).wrapping_add(byte.into()));
        let first = (sum.wrapping_mul(0x9E37_79B9) >> 16) as usize;
        (first..).map(move |slot| slot & (slot_count - 1))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<usize> {
        let filled =
            Self::probes(name, self.slots.len()).map_while(|slot| usize::from(self.slots[slot]).checked_sub(1));
        let length = |index: usize| (self.names.bounds[index + 1] - self.names.bounds[index]) as usize;
        filled.filter(|&index| length(index) == name.len()).find(|&index| self.names.get(index) == name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        (0..self.names.bounds.len() - 1).map(|index| self.names.get(index))
    }
}
