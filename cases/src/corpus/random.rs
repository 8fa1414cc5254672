//! [`Random`] gives the generator's choices.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

/// A seeded source of choices, and the decks that have been drawn from.
///
/// The numbers are SplitMix64's. No crate promises the same numbers in each of its versions, and
/// stored baselines depend on them.
pub(super) struct Random {
    state: u64,
    /// The cards that are left in each deck, by the deck's address.
    decks: HashMap<usize, Vec<usize>>,
}

impl Random {
    pub(super) fn new(seed: &str) -> Self {
        let hash = Sha256::digest(seed);
        Self {
            state: u64::from_le_bytes(std::array::from_fn(|at| hash[at])),
            decks: HashMap::new(),
        }
    }

    /// A number from `least` to `most`, both included.
    pub(super) fn between(&mut self, least: usize, most: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + ((mixed ^ (mixed >> 31)) % (most - least + 1) as u64) as usize
    }

    /// Takes a card from `deck`. No card comes twice before all have come once.
    pub(super) fn draw<T>(&mut self, deck: &'static [T]) -> &'static T {
        let address = deck.as_ptr().addr();
        let left = self.decks.remove(&address).filter(|left| !left.is_empty());
        let mut left = left.unwrap_or_else(|| Vec::from_iter(0..deck.len()));
        let card = left.swap_remove(self.between(0, left.len() - 1));
        self.decks.insert(address, left);
        &deck[card]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deck_gives_every_card_before_it_repeats_one() {
        static DECK: [u8; 5] = [1, 2, 3, 4, 5];
        let mut random = Random::new("seed");
        for _ in 0..3 {
            let mut round = DECK.map(|_| *random.draw(&DECK));
            round.sort_unstable();
            assert_eq!(round, DECK);
        }
    }
}
