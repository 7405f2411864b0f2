//! Disjoint sets, for single-linkage components, and the pairs in a set.

/// Groups of the numbers below some length. A group is named by its smallest member.
#[derive(Clone, Debug, Default)]
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
    sizes: Vec<u32>,
    pairs_within: u64,
}

impl DisjointSets {
    /// `len` groups of one.
    pub fn new(len: usize) -> Self {
        Self {
            parents: (0..len as u32).collect(),
            sizes: vec![1; len],
            pairs_within: 0,
        }
    }

    /// The smallest member of the group of `member`.
    pub fn first(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Unites two members' groups, and tells whether they were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.first(a), self.first(b));
        if a != b {
            let (low, high) = (a.min(b) as usize, a.max(b) as usize);
            self.pairs_within += u64::from(self.sizes[low]) * u64::from(self.sizes[high]);
            self.sizes[low] += self.sizes[high];
            self.parents[high] = low as u32;
        }
        a != b
    }

    /// How many pairs of members share a group.
    pub fn pairs_within(&self) -> u64 {
        self.pairs_within
    }

    /// The groups by their first member, each in rising order.
    pub fn groups(mut self) -> Vec<Vec<u32>> {
        let mut groups = vec![Vec::new(); self.parents.len()];
        for member in 0..self.parents.len() as u32 {
            groups[self.first(member) as usize].push(member);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}

/// The number of unordered pairs among `count` things.
pub fn pairs_among(count: u64) -> u64 {
    count * count.saturating_sub(1) / 2
}
