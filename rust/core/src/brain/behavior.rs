//! The interface for whatever runs inside a state, such as a script.

use super::chart::Key;
use super::context::Context;
use super::machine::Host;

/// The work of a state.
///
/// The machine holds no borrow while it calls `enter`, `exit` or `update`, so they may call the
/// machine. Each call names the state, so that many states can share one behavior. Dropping a
/// behavior must not call the machine.
pub trait Behavior<H: Host> {
    /// Returns the hooks for which `update` is called. It must not call the machine, and the answer
    /// must stay the same until the next scan.
    fn hooks(&self) -> Hooks;
    /// Runs when `state` has just become active, before its children do.
    fn enter(&self, host: &H, context: &Context<H>, state: Key);
    /// Runs while `state` is still active, after its children have exited.
    fn exit(&self, host: &H, context: &Context<H>, state: Key);
    /// Runs one of the wanted hooks while `state` is active.
    fn update(&self, host: &H, context: &Context<H>, state: Key, hook: Hook, argument: Argument<H>);
}

/// A call that an active state can ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Process,
    PhysicsProcess,
    Input,
    UnhandledInput,
}

impl Hook {
    pub const ALL: [Self; 4] = [
        Self::Process,
        Self::PhysicsProcess,
        Self::Input,
        Self::UnhandledInput,
    ];
}

/// What a hook is called with.
pub enum Argument<'a, H: Host> {
    /// The two process hooks get the seconds since the last update.
    Delta(f64),
    /// The two input hooks get the event.
    Input(&'a H::Input),
}

/// A set of hooks. Make one with `collect`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hooks(u8);

impl Hooks {
    #[inline]
    pub fn contains(self, hook: Hook) -> bool {
        self.0 & (1 << hook as u8) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Hook> for Hooks {
    fn from_iter<I: IntoIterator<Item = Hook>>(hooks: I) -> Self {
        let sets = hooks.into_iter().map(|hook| Self(1 << hook as u8));
        sets.fold(Self::default(), Self::union)
    }
}
