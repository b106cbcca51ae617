//! A vector clock that is cheap to copy and to merge.
//!
//! A lock passes one clock through every thread of a grid, each adding an entry. Were it a plain
//! map, that would take quadratic time. It is a trie whose versions share their nodes, so a merge
//! looks only at where two versions differ. Keys branch from their highest bit down, so those of
//! neighbouring threads share a path that stays in the host's cache.

use std::sync::Arc;

const DIGIT_BITS: u32 = 2;
const FAN_OUT: usize = 1 << DIGIT_BITS;

/// For some threads, warps and blocks, the time before which all their accesses are known to be done.
#[derive(Clone, Default)]
pub struct Knowledge(Option<Arc<Node>>);

struct Node {
    content: Content,
    _counted: Arc<()>,
}

enum Content {
    Leaf { key: u64, time: u32 },
    Branch([Knowledge; FAN_OUT]),
}

/// Makes the nodes, and knows how many are alive.
#[derive(Default)]
pub struct Library {
    counter: Arc<()>,
    /// Two versions and their union. The lanes of a warp tend to ask for the same one.
    last_merge: [Knowledge; 3],
}

impl Library {
    pub fn bytes(&self) -> u64 {
        (Arc::strong_count(&self.counter) * (size_of::<Node>() + 32)) as u64
    }

    fn node(&self, content: Content) -> Knowledge {
        Knowledge(Some(Arc::new(Node {
            content,
            _counted: self.counter.clone(),
        })))
    }
}

impl Knowledge {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// 0 if nothing is known of `key`.
    pub fn time(&self, key: u64) -> u32 {
        let (wanted, mut knowledge): (u64, &Self) = (key, self);
        for depth in 0.. {
            match knowledge.content() {
                Some(Content::Branch(children)) => knowledge = &children[digit(wanted, depth)],
                Some(&Content::Leaf { key, time }) if key == wanted => return time,
                _ => break,
            }
        }
        0
    }

    pub fn add(&mut self, key: u64, time: u32, library: &Library) {
        if time > 0 && time > self.time(key) {
            *self = self.merged(&library.node(Content::Leaf { key, time }), 0, library);
        }
    }

    pub fn merge(&mut self, other: &Self, library: &mut Library) {
        if other.is_empty() || self.is_same(other) {
            return;
        }
        let [ours, theirs, result] = &library.last_merge;
        if self.is_same(ours) && other.is_same(theirs) {
            return self.clone_from(result);
        }
        let result = self.merged(other, 0, library);
        library.last_merge = [
            std::mem::replace(self, result.clone()),
            other.clone(),
            result,
        ];
    }

    /// Returns one of the two itself wherever that holds all of the other.
    fn merged(&self, other: &Self, depth: u32, library: &Library) -> Self {
        match (self.content(), other.content()) {
            (None, _) => return other.clone(),
            (_, None) => return self.clone(),
            _ if self.is_same(other) => return other.clone(),
            (
                Some(Content::Leaf { key, time }),
                Some(Content::Leaf {
                    key: theirs,
                    time: their_time,
                }),
            ) if key == theirs => {
                return if time > their_time {
                    self.clone()
                } else {
                    other.clone()
                };
            }
            _ => {}
        }
        let children: [Self; FAN_OUT] = std::array::from_fn(|digit| {
            self.child(depth, digit)
                .merged(other.child(depth, digit), depth + 1, library)
        });
        let holds_all =
            |whole: &&Self| (0..FAN_OUT).all(|d| whole.child(depth, d).is_same(&children[d]));
        let whole = [other, self].into_iter().find(holds_all).cloned();
        whole.unwrap_or_else(|| library.node(Content::Branch(children)))
    }

    /// A leaf counts as a branch with itself for its only child.
    fn child(&self, depth: u32, wanted: usize) -> &Self {
        match self.content() {
            Some(Content::Branch(children)) => &children[wanted],
            Some(&Content::Leaf { key, .. }) if digit(key, depth) == wanted => self,
            _ => &Self(None),
        }
    }

    fn content(&self) -> Option<&Content> {
        self.0.as_ref().map(|node| &node.content)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

fn digit(key: u64, depth: u32) -> usize {
    (key << (depth * DIGIT_BITS) >> (64 - DIGIT_BITS)) as usize
}
