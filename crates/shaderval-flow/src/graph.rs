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

    #[inline]
    pub fn block_count(&self) -> usize {
        self.ends.len() - 1
    }

    #[inline]
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.block_count() as u32).map(BlockId)
    }

    #[inline]
    pub fn of(&self, block: BlockId) -> &[BlockId] {
        let ends = &self.ends[..block.get() + 2];
        &self.targets[ends[block.get()] as usize..ends[block.get() + 1] as usize]
    }

    /// Becomes `forward` with each edge turned round. Each list is sorted.
    pub fn reverse(&mut self, forward: &Edges) {
        refill(&mut self.ends, forward.ends.len(), 0);
        refill(&mut self.targets, forward.targets.len(), BlockId::ENTRY);
        let (ends, targets) = (&mut self.ends[..], &mut self.targets[..]);
        forward.targets.iter().for_each(|target| ends[target.get()] += 1);
        let mut total = 0;
        for end in ends.iter_mut() {
            total += *end;
            *end = total;
        }
        let mut edge = forward.targets.len();
        for (source, &start) in forward.ends.iter().enumerate().rev() {
            while edge > start as usize {
                edge -= 1;
                let end = &mut ends[forward.targets[edge].get()];
                *end -= 1;
                targets[*end as usize] = BlockId(source as u32);
            }
        }
    }
}

/// Follows `links` from a block to one that links to itself, and shortens the way for the next time.
#[inline]
pub fn representative(links: &mut [BlockId], mut block: BlockId) -> BlockId {
    while links[block.get()] != block {
        links[block.get()] = links[links[block.get()].get()];
        block = links[block.get()];
    }
    block
}

/// Keeps the allocation, so that a buffer can pass from one function to the next.
pub fn refill<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}

/// Small graphs of every kind, each as its successors and its predecessors.
#[cfg(test)]
pub(crate) fn random_graphs() -> impl Iterator<Item = (Edges, Edges)> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..5000).map(move |_| {
        let (mut successors, mut predecessors) = (Edges::default(), Edges::default());
        let count = random.u32(1..16);
        successors.clear();
        for block in 0..count {
            // Edges to the next block make the trees deep.
            if block + 1 < count && random.bool() {
                successors.push(BlockId(block + 1));
            }
            (0..random.u32(..3)).for_each(|_| successors.push(BlockId(random.u32(..count))));
            successors.end_block();
        }
        predecessors.reverse(&successors);
        (successors, predecessors)
    })
}
