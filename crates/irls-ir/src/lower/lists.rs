//! Lists that are built inside one another, each of which must end up whole in the same array.

use crate::List;

/// Items go straight to the end of the array. Only when a list begins inside another are the outer one's items moved aside,
/// each of them once, until it ends.
pub(super) struct Nest<T> {
    /// Where the items start that belong to no finished list.
    open: usize,
    aside: Vec<T>,
}

/// A list that has begun: how many items were aside then.
#[derive(Clone, Copy)]
pub(super) struct Begun(usize);

impl<T> Default for Nest<T> {
    fn default() -> Self {
        Nest { open: 0, aside: Vec::new() }
    }
}

impl<T: Copy> Nest<T> {
    #[inline(always)]
    pub fn begin(&mut self, array: &mut Vec<T>) -> Begun {
        if self.open != array.len() {
            self.set_aside(array);
        }
        Begun(self.aside.len())
    }

    /// How many items the innermost list has so far.
    pub fn len(&self, list: Begun, array: &[T]) -> usize {
        self.aside.len() - list.0 + array.len() - self.open
    }

    #[inline(always)]
    pub fn end(&mut self, list: Begun, array: &mut Vec<T>) -> List<T> {
        if self.aside.len() != list.0 {
            self.bring_back(list, array);
        }
        List::new(std::mem::replace(&mut self.open, array.len()), array.len())
    }

    #[inline(never)]
    fn set_aside(&mut self, array: &mut Vec<T>) {
        self.aside.extend_from_slice(&array[self.open..]);
        array.truncate(self.open);
    }

    #[inline(never)]
    fn bring_back(&mut self, list: Begun, array: &mut Vec<T>) {
        self.set_aside(array);
        array.extend_from_slice(&self.aside[list.0..]);
        self.aside.truncate(list.0);
    }
}
