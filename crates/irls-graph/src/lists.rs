//! Many short lists in two allocations.

use std::ops::Range;

/// One list for each key from zero, stored back to back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T> {
    /// Where each list starts, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups items by key with a counting sort. Each list keeps the order of `pairs`.
    pub fn group(key_count: usize, pairs: impl DoubleEndedIterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; key_count + 1];
        pairs.clone().for_each(|(key, _)| starts[key] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = pairs.clone().next().map_or_else(Vec::new, |(_, filler)| vec![filler; total as usize]);
        // Filling from the back moves each offset from the end of its list to the start.
        pairs.rev().for_each(|(key, item)| {
            starts[key] -= 1;
            items[starts[key] as usize] = item;
        });
        Lists { starts, items }
    }

    pub(crate) fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn item_count(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn get(&self, key: usize) -> &[T] {
        self.span(key..key + 1)
    }

    /// The lists of several consecutive keys, joined.
    pub fn span(&self, keys: Range<usize>) -> &[T] {
        &self.items[self.starts[keys.start] as usize..self.starts[keys.end] as usize]
    }
}
