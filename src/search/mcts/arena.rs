//! The tree's memory: a fixed number of blocks, each a few siblings and a link to those listed before them.
//!
//! A subtree that is given up is only noted. Each allocation takes one block off it and notes what hung on that
//! one, so no move ever waits for a collection.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32};

use memmap2::MmapMut;
use parking_lot::Mutex;

use super::node::Node;
use crate::game::Move;
use crate::search::memory;

/// Most moves are never tried, so replies are listed only this many at a time.
pub const BLOCK_NODES: usize = 5;

#[repr(C, align(128))]
pub struct Block {
    nodes: [Node; BLOCK_NODES],
    /// The block that was listed before this one; 0 for none.
    earlier: AtomicU32,
    /// The moves in this block, and those that were left unlisted with it.
    moves_left: AtomicU16,
}

impl Block {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes[..BLOCK_NODES.min(self.moves_left.load(Relaxed).into())]
    }

    /// Of a position's newest block: how many of its moves are not listed yet.
    pub fn unlisted(&self) -> usize {
        usize::from(self.moves_left.load(Relaxed)).saturating_sub(BLOCK_NODES)
    }
}

#[derive(Default)]
struct Stock {
    /// No block after this many has been handed out. Block 0 stands for none, and never is.
    touched: u32,
    /// The newest blocks of lists that were given up, with all that hangs on them.
    discarded: Vec<u32>,
}

pub struct Arena {
    memory: MmapMut,
    stock: Mutex<Stock>,
}

impl Arena {
    /// `reclaimed` bytes are freed before it is used.
    pub fn reserve(bytes: usize, reclaimed: usize) -> io::Result<Self> {
        let most = usize::try_from(size_of::<Block>() as u64 * u64::from(u32::MAX)).unwrap_or(usize::MAX);
        Ok(Self { memory: memory::reserve(bytes.min(most), reclaimed)?, stock: Mutex::default() })
    }

    /// Makes every page resident, so that a search does not pay for it.
    pub fn touch(&mut self) {
        self.memory.fill(0);
    }

    #[inline]
    fn blocks(&self) -> &[Block] {
        // SAFETY: the mapping is page-aligned, writable and ours alone, and any bytes are a valid `Block`.
        // Through `&self` it is only ever reached as these atomics.
        unsafe {
            std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<Block>())
        }
    }

    fn at(&self, link: &AtomicU32) -> Option<&Block> {
        Some(link.load(Acquire)).filter(|&index| index != 0).map(|index| &self.blocks()[index as usize])
    }

    /// The replies to `node` that were listed last.
    pub fn newest(&self, node: &Node) -> Option<&Block> {
        self.at(&node.children)
    }

    pub fn children<'a>(&'a self, node: &Node) -> impl Iterator<Item = &'a Node> + use<'a> {
        std::iter::successors(self.newest(node), |block| self.at(&block.earlier)).flat_map(Block::nodes)
    }

    pub fn is_full(&self) -> bool {
        let stock = self.stock.lock();
        stock.discarded.is_empty() && stock.touched as usize + 1 == self.blocks().len()
    }

    /// Lists the first few of `node`'s unlisted `moves`, with their priors. Does nothing if there is no room, or if
    /// another thread has listed more since `newest` was that.
    pub fn list<M: Move>(&self, node: &Node, newest: Option<&Block>, moves: &[(M, f32)]) {
        let Some(index) = self.allocate() else { return };
        let block = &self.blocks()[index as usize];
        let earlier = newest.and_then(|newest| self.blocks().element_offset(newest)).unwrap_or(0) as u32;
        block.nodes.iter().zip(moves).for_each(|(node, &(mv, prior))| node.start(mv, prior));
        block.moves_left.store(moves.len() as u16, Relaxed);
        block.earlier.store(earlier, Relaxed);
        if node.children.compare_exchange(earlier, index, Release, Relaxed).is_err() {
            block.earlier.store(0, Relaxed);
            self.stock.lock().discarded.push(index);
        }
    }

    fn allocate(&self) -> Option<u32> {
        let mut stock = self.stock.lock();
        let Some(index) = stock.discarded.pop() else {
            return (stock.touched as usize + 1 < self.blocks().len()).then(|| {
                stock.touched += 1;
                stock.touched
            });
        };
        let block = &self.blocks()[index as usize];
        let links = block.nodes().iter().map(|node| &node.children).chain([&block.earlier]);
        stock.discarded.extend(links.map(|link| link.load(Relaxed)).filter(|&link| link != 0));
        Some(index)
    }

    /// Gives up everything below `node`.
    pub fn discard(&mut self, node: &Node) {
        self.stock.get_mut().discarded.extend(Some(node.children.swap(0, Relaxed)).filter(|&link| link != 0));
    }

    /// Gives up every block.
    pub fn clear(&mut self) {
        *self.stock.get_mut() = Stock::default();
    }

    /// Thousandths of the blocks that have been in use since the tree was begun.
    pub fn fill(&self) -> u16 {
        (1000 * (u64::from(self.stock.lock().touched) + 1) / self.blocks().len() as u64) as u16
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU16;

    use super::*;

    /// Lists moves below `node`, then below its first child and so on, and returns how many blocks there was room for.
    fn fill_below(arena: &Arena, node: &Node) -> usize {
        arena.list(node, None, &[(NonZeroU16::MIN, 0.5); BLOCK_NODES + 1]);
        let Some(first) = arena.newest(node) else { return 0 };
        arena.list(node, Some(first), &[(NonZeroU16::MAX, 0.5)]);
        arena.children(node).count().div_ceil(BLOCK_NODES) + fill_below(arena, &first.nodes()[0])
    }

    #[test]
    fn every_block_of_a_discarded_subtree_is_used_again_and_no_other() {
        let mut arena = Arena::reserve(64 * size_of::<Block>(), 0).unwrap();
        let [kept, dropped] = [Node::default(), Node::default()];
        arena.list(&kept, None, &[(NonZeroU16::MAX, 1.0)]);
        for _ in 0..3 {
            assert_eq!(fill_below(&arena, &dropped), 62);
            assert!(arena.is_full());
            arena.discard(&dropped);
        }
        assert_eq!(arena.children(&kept).map(Node::mv::<NonZeroU16>).collect::<Vec<_>>(), [NonZeroU16::MAX]);
    }
}
