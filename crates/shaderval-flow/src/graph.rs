//! A function's blocks, and the edges between them.

/// A block's position in its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// Each block's neighbours, in one array.
#[derive(Default)]
pub struct Edges {
    ends: Vec<u32>,
    targets: Vec<BlockId>,
}

impl Edges {
    /// It has no block yet.
    pub fn with_capacity(blocks: usize, edges: usize) -> Self {
        let mut empty = Self { ends: Vec::with_capacity(blocks + 1), targets: Vec::with_capacity(edges) };
        empty.clear();
        empty
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        self.ends.push(0);
        self.targets.clear();
    }

    #[inline]
    pub fn push(&mut self, target: BlockId) {
        self.targets.push(target);
    }

    #[inline]
    pub fn end_block(&mut self) {
        self.ends.push(self.targets.len() as u32);
    }

    pub fn block_count(&self) -> usize {
        self.ends.len() - 1
    }

    #[inline]
    pub fn of(&self, block: BlockId) -> &[BlockId] {
        &self.targets[self.ends[block.get()] as usize..self.ends[block.get() + 1] as usize]
    }

    /// The same edges, with the blocks numbered from the last to the first.
    pub fn mirrored(&self) -> Self {
        let (last, total) = (self.block_count() as u32 - 1, self.targets.len() as u32);
        Self {
            ends: self.ends.iter().rev().map(|end| total - end).collect(),
            targets: self.targets.iter().rev().map(|target| BlockId(last - target.0)).collect(),
        }
    }

    /// Becomes `forward` with each edge turned round. Each list is sorted.
    pub fn reverse(&mut self, forward: &Edges) {
        refill(&mut self.ends, forward.ends.len(), 0);
        refill(&mut self.targets, forward.targets.len(), BlockId::ENTRY);
        forward.targets.iter().for_each(|target| self.ends[target.get()] += 1);
        (1..self.ends.len()).for_each(|n| self.ends[n] += self.ends[n - 1]);
        for source in (0..forward.block_count() as u32).rev().map(BlockId) {
            for target in forward.of(source) {
                self.ends[target.get()] -= 1;
                self.targets[self.ends[target.get()] as usize] = source;
            }
        }
    }
}

/// Keeps the allocation, so that a buffer can pass from one function to the next.
pub fn refill<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}
