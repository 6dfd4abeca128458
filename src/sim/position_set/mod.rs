//! The `java.util.HashSet` in which dust gathers the positions that it will announce.
//!
//! Its iteration order is the whole reason for this program.

mod table;
#[cfg(test)]
mod tests;
mod tree;

use rustc_hash::FxHashMap;

pub use table::{Java, TableSize, hash, hashes_around};
use tree::Tree;

/// An index into the entries, plus one, so that a zeroed table is empty.
type Link = u32;
const END: Link = 0;

/// Java 8 doubles a small table, or builds a tree, once a chain is this long.
const LONG_CHAIN: usize = 9;
const SMALLEST_TABLE_WITH_TREES: u32 = 64;
/// When a tree is split, a part no longer than this becomes a plain chain.
const SHORT_CHAIN: usize = 6;

struct Entry<T> {
    item: T,
    key: u32,
    next: Link,
}

/// Holds `T`, which stands for a position.
pub struct PositionSet<T> {
    java: Java,
    table: TableSize,
    entries: Vec<Entry<T>>,
    /// The front of each bucket's chain. May be longer than the table.
    heads: Vec<Link>,
    /// The buckets that hold something, so that a large table costs no more than a small one.
    used: Vec<u32>,
    trees: FxHashMap<u32, Tree>,
}

impl<T: Copy + PartialEq> PositionSet<T> {
    pub fn new(java: Java, table: TableSize) -> PositionSet<T> {
        let heads = vec![END; table.buckets() as usize];
        PositionSet { java, table, entries: Vec::new(), heads, used: Vec::new(), trees: FxHashMap::default() }
    }

    pub fn table(&self) -> TableSize {
        self.table
    }

    /// Gives an empty set a table of another size.
    pub fn set_table(&mut self, table: TableSize) {
        self.table = table;
        self.heads.resize(self.heads.len().max(table.buckets() as usize), END);
    }

    pub fn add(&mut self, item: T, hash: u32) {
        let key = self.java.key(hash);
        let bucket = self.table.bucket(key);
        let (mut last, mut length) = (END, 0);
        for link in self.chain(bucket) {
            if self.entry(link).item == item {
                return;
            }
            (last, length) = (link, length + 1);
        }
        self.entries.push(Entry { item, key, next: END });
        let new = self.entries.len() as Link;
        match self.java {
            Java::Seven => {
                if self.entries.len() > self.table.limit() && length > 0 {
                    self.double();
                }
                self.push_front(new);
            }
            Java::Eight => {
                self.append(new, last, length + 1);
                if self.entries.len() > self.table.limit() {
                    self.double();
                }
            }
        }
    }

    /// The same as adding seven distinct items to the empty set and draining it. Switching on makes
    /// only such lists, and they are too short to grow a table of 16, so none is needed.
    #[inline(always)]
    pub fn order_seven(&mut self, (items, hashes): ([T; 7], [u32; 7]), out: &mut Vec<T>) {
        if self.table < TableSize::FRESH {
            items.into_iter().zip(hashes).for_each(|(item, hash)| self.add(item, hash));
            return self.drain_into(out);
        }
        // By bucket, and within one by age. Counting the smaller keys sorts without a branch.
        let newest_first = if self.java == Java::Seven { 7 } else { 0 };
        let mut keys = [i32::MAX; 8];
        for (index, hash) in hashes.into_iter().enumerate() {
            keys[index] = (self.table.bucket(self.java.key(hash)) << 3 | index as u32 ^ newest_first) as i32;
        }
        let mut ranks = [0_u32; 8];
        for other in &keys[..7] {
            ranks.iter_mut().zip(keys).for_each(|(rank, key)| *rank += u32::from(*other < key));
        }
        let mut ordered = [items[0]; 8];
        items.into_iter().zip(ranks).for_each(|(item, rank)| ordered[rank as usize % 8] = item);
        out.extend_from_slice(&ordered[..7]);
    }

    /// Moves every item to `out` in iteration order. The table keeps its size.
    pub fn drain_into(&mut self, out: &mut Vec<T>) {
        self.used.sort_unstable();
        for &bucket in &self.used {
            out.extend(self.chain(bucket).map(|link| self.entry(link).item));
        }
        for bucket in self.used.drain(..) {
            self.heads[bucket as usize] = END;
        }
        self.entries.clear();
        self.trees.clear();
    }

    fn entry(&self, link: Link) -> &Entry<T> {
        &self.entries[link as usize - 1]
    }

    fn bucket_of(&self, link: Link) -> u32 {
        self.table.bucket(self.entry(link).key)
    }

    fn chain(&self, bucket: u32) -> impl Iterator<Item = Link> {
        let present = |link: Link| (link != END).then_some(link);
        std::iter::successors(present(self.heads[bucket as usize]), move |&link| {
            present(self.entry(link).next)
        })
    }

    fn push_front(&mut self, link: Link) {
        let bucket = self.bucket_of(link);
        let next = std::mem::replace(&mut self.heads[bucket as usize], link);
        self.entries[link as usize - 1].next = next;
        if next == END {
            self.used.push(bucket);
        }
    }

    /// Java 8's insertion into a chain that ends with `last` and will be `length` long.
    fn append(&mut self, new: Link, last: Link, length: usize) {
        if last == END {
            return self.push_front(new);
        }
        let (bucket, key) = (self.bucket_of(new), self.entry(new).key);
        if length > SHORT_CHAIN
            && let Some(tree) = self.trees.get_mut(&bucket)
        {
            let (parent, root) = (tree.insert(key, new), tree.root());
            self.link_after(parent.unwrap_or(last), new);
            return self.move_to_front(bucket, root);
        }
        self.link_after(last, new);
        if length >= LONG_CHAIN {
            if self.table.buckets() < SMALLEST_TABLE_WITH_TREES {
                self.double()
            } else {
                self.build_tree(bucket)
            }
        }
    }

    fn link_after(&mut self, before: Link, new: Link) {
        let next = std::mem::replace(&mut self.entries[before as usize - 1].next, new);
        self.entries[new as usize - 1].next = next;
    }

    fn move_to_front(&mut self, bucket: u32, link: Link) {
        let before = self.chain(bucket).find(|&before| self.entry(before).next == link);
        if let Some(before) = before {
            self.entries[before as usize - 1].next = self.entry(link).next;
            self.push_front(link);
        }
    }

    fn build_tree(&mut self, bucket: u32) {
        let mut tree = Tree::default();
        for link in self.chain(bucket) {
            tree.insert(self.entry(link).key, link);
        }
        self.move_to_front(bucket, tree.root());
        self.trees.insert(bucket, tree);
    }

    fn double(&mut self) {
        let mut links: Vec<Link> = self.used.iter().flat_map(|&bucket| self.chain(bucket)).collect();
        for bucket in self.used.drain(..) {
            self.heads[bucket as usize] = END;
        }
        let old_buckets = self.table.buckets();
        self.set_table(self.table.doubled());
        // Pushing to the front reverses a chain, as Java 7 does. Java 8 keeps the order.
        if self.java == Java::Eight {
            links.reverse();
        }
        for link in links {
            self.push_front(link);
        }
        for (bucket, tree) in std::mem::take(&mut self.trees) {
            self.split_tree(tree, [bucket, bucket + old_buckets]);
        }
    }

    fn split_tree(&mut self, tree: Tree, halves: [u32; 2]) {
        if let Some(empty) = halves.iter().position(|&half| self.heads[half as usize] == END) {
            self.trees.insert(halves[1 - empty], tree);
            return;
        }
        for half in halves {
            if self.chain(half).count() > SHORT_CHAIN {
                self.build_tree(half);
            }
        }
    }
}
