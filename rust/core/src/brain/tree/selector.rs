//! How a selector picks a child, and when another one takes over.

use smallvec::SmallVec;

use super::pass::Pass;
use super::progress::Flags;
use super::{Pick, Status, TaskHost};

/// The positions of the children that may be picked, with their scores.
type Options = SmallVec<[(usize, f64); 16]>;

impl<H: TaskHost> Pass<'_, H> {
    pub fn select(&mut self, node: usize, pick: Pick) -> Option<bool> {
        let mark = self.tree.mark(node);
        if mark.flags.has(Flags::HAS_WAITERS) && !self.only_ends {
            self.free_waiters(node);
        }
        let nth = usize::from(mark.current);
        if let Some(&child) = self.nodes[node].children.get(nth) {
            match self.tree.status(child) {
                Status::Running if self.has_rival(node, nth, pick) && self.may_interrupt(child) => {
                    self.abort(child);
                }
                Status::Running if self.advance(child)? => return Some(true),
                Status::Running => self.note_failure(node, child),
                Status::Succeeded => return Some(true),
                Status::Idle | Status::Failed => {}
            }
        }
        self.choose(node, pick)
    }

    /// Returns whether another child should take over from the running one.
    #[inline]
    fn has_rival(&mut self, node: usize, running: usize, pick: Pick) -> bool {
        let children = &self.nodes[node].children;
        let (rivals, to_beat) = match pick {
            _ if self.only_ends => return false,
            Pick::Random => return false,
            Pick::First => (&children[..running], 0.0),
            Pick::Best => {
                let bonus = 1.0 + self.nodes[node].rules.stickiness;
                (&children[..], self.score(children[running]) * bonus)
            }
        };
        let has_waiters = self.tree.has(node, Flags::HAS_WAITERS);
        self.is_reacting = true;
        let has_rival = rivals.iter().any(|&rival| {
            rival != children[running]
                && !(has_waiters && self.is_waiter(rival))
                && self.worth(rival) > to_beat
        });
        self.is_reacting = false;
        has_rival
    }

    /// Returns whether `child` may not take over before its gate has closed.
    fn is_waiter(&self, child: usize) -> bool {
        self.tree.status(child) == Status::Failed || self.tree.has(child, Flags::AVOIDED)
    }

    fn free_waiters(&mut self, node: usize) {
        self.tree.take_flags(node, Flags::HAS_WAITERS);
        for &child in &self.nodes[node].children {
            if self.is_waiter(child) {
                self.note_failure(node, child);
            }
        }
    }

    /// Lets `child` wait, unless its gate is shut already.
    fn note_failure(&mut self, node: usize, child: usize) {
        match self.is_open(child) {
            true => self.tree.add_flags(node, Flags::HAS_WAITERS),
            false => self.tree.set_status(child, Status::Idle),
        }
    }

    /// Tries the children in the order of `pick`, each at most once, until one does not fail.
    #[inline(never)]
    fn choose(&mut self, node: usize, pick: Pick) -> Option<bool> {
        self.may_enter().then_some(())?;
        let children = &self.nodes[node].children;
        let avoided = self.avoided(node);
        let is_free = |pass: &Self, nth: usize| {
            Some(nth) != avoided && pass.tree.status(children[nth]) == Status::Idle
        };
        if pick == Pick::First {
            let mark = self.tree.mark(node);
            let has_had_turn = |nth| mark.flags.has(Flags::PICKED) && nth <= mark.current.into();
            for (nth, &child) in children.iter().enumerate() {
                if !is_free(self, nth) {
                    continue;
                }
                self.may_enter().then_some(())?;
                if self.is_open(child) {
                    if self.score(child) > 0.0 && self.try_pick(node, nth, avoided)? {
                        return Some(true);
                    }
                } else if self.passes_when_shut(child) && !has_had_turn(nth) {
                    self.tree.set_current(node, nth);
                    return Some(self.skip(child));
                }
            }
        } else {
            let (mut options, mut is_fresh) = (self.options(node, is_free), true);
            while let Some(nth) = self.draw(&mut options, pick) {
                self.may_enter().then_some(())?;
                // The one that failed before may have shut this one's gate.
                let is_open = std::mem::take(&mut is_fresh) || self.is_open(children[nth]);
                if is_open && self.try_pick(node, nth, avoided)? {
                    return Some(true);
                }
            }
        }
        let Some(nth) = avoided.filter(|&nth| self.tree.status(children[nth]) == Status::Idle)
        else {
            return Some(false);
        };
        self.may_enter().then_some(())?;
        Some(self.worth(children[nth]) > 0.0 && self.try_pick(node, nth, None)?)
    }

    fn try_pick(&mut self, node: usize, nth: usize, avoided: Option<usize>) -> Option<bool> {
        let (tree, children) = (self.tree, &self.nodes[node].children);
        let last_pick = &tree.record(node).last_pick;
        let earlier = last_pick.replace(Some(tree.key(children[nth])));
        tree.set_current(node, nth);
        tree.add_flags(node, Flags::PICKED);
        if let Some(avoided) = avoided {
            tree.add_flags(children[avoided], Flags::AVOIDED);
            tree.add_flags(node, Flags::HAS_WAITERS);
        }
        let success = self.enter(children[nth])?;
        if !success {
            last_pick.set(earlier);
            self.note_failure(node, children[nth]);
        }
        Some(success)
    }

    /// Returns the position of the child that `node` would try first if it started now.
    pub fn first_choice(&mut self, node: usize, pick: Pick) -> Option<usize> {
        let (children, avoided) = (&self.nodes[node].children, self.avoided(node));
        let is_free = |nth| Some(nth) != avoided;
        let found = match pick {
            Pick::First => {
                (0..children.len()).find(|&nth| is_free(nth) && self.worth(children[nth]) > 0.0)
            }
            Pick::Best | Pick::Random => {
                let mut options = self.options(node, |_, nth| is_free(nth));
                self.draw(&mut options, pick)
            }
        };
        found.or_else(|| avoided.filter(|&nth| self.worth(children[nth]) > 0.0))
    }

    /// Returns the position of the child that is tried last, so as not to repeat it.
    fn avoided(&self, node: usize) -> Option<usize> {
        let (tree, selector) = (self.tree, &self.nodes[node]);
        selector.rules.avoid_repeats.then_some(())?;
        let last = tree.record(node).last_pick.get()?;
        (selector.children.iter()).position(|&child| tree.key(child) == last)
    }

    fn options(&mut self, node: usize, is_free: impl Fn(&Self, usize) -> bool) -> Options {
        let mut options = Options::new();
        for (nth, &child) in self.nodes[node].children.iter().enumerate() {
            let score = if is_free(self, nth) {
                self.worth(child)
            } else {
                0.0
            };
            if score > 0.0 {
                options.push((nth, score));
            }
        }
        options
    }

    /// Takes the next choice out of `options`. Of two equal scores, the higher child is the best.
    fn draw(&mut self, options: &mut Options, pick: Pick) -> Option<usize> {
        let last = options.len().checked_sub(1)?;
        let at = if pick == Pick::Random {
            let total: f64 = options.iter().map(|option| option.1).sum();
            let mut left = self.machine.random(self.host) * total;
            let is_reached = |option: &(usize, f64)| {
                left -= option.1;
                left < 0.0
            };
            options.iter().position(is_reached).unwrap_or(last)
        } else {
            let better = |best: usize, at: usize| {
                if options[at].1 > options[best].1 {
                    at
                } else {
                    best
                }
            };
            (1..=last).fold(0, better)
        };
        Some(options.remove(at).0)
    }
}
