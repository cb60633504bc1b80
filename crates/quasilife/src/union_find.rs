//! Sets of numbers that can be joined.

/// The numbers below some count, divided into sets. Each set is known by its least member.
pub(crate) struct UnionFind {
    /// For each number, a lower one in its set, or itself if it is the least.
    parents: Vec<u32>,
}

impl UnionFind {
    /// With every number in a set of its own.
    pub fn new(count: usize) -> UnionFind {
        UnionFind { parents: (0..count as u32).collect() }
    }

    /// From the least member of each number's set.
    pub fn from_least_members(parents: Vec<u32>) -> UnionFind {
        UnionFind { parents }
    }

    /// The least member of a number's set.
    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// The least member of each number's set.
    pub fn into_least_members(mut self) -> Vec<u32> {
        // A parent comes before its child, so by then it points to the least.
        for member in 0..self.parents.len() {
            self.parents[member] = self.parents[self.parents[member] as usize];
        }
        self.parents
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_known_by_its_least_member() {
        let mut sets = UnionFind::from_least_members(vec![0, 1, 2, 3, 3, 5, 2]);
        sets.join(5, 4);
        sets.join(3, 6);
        sets.join(2, 1);
        assert_eq!(sets.into_least_members(), [0, 1, 1, 1, 1, 1, 1]);
    }
}
