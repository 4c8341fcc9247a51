//! What an expression reads from outside, and who answers.

use std::any::Any;
use std::cell::OnceCell;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::node::Node;
use super::{Position, Value};

/// The name of a key, a property or a state.
#[derive(Clone)]
pub struct Symbol(Rc<Named>);

struct Named {
    handle: OnceCell<Box<dyn Any>>,
    id: u64,
    name: Box<str>,
}

impl Symbol {
    pub fn new(name: &str) -> Self {
        Self(Rc::new(Named {
            handle: OnceCell::new(),
            id: id_of(name),
            name: name.into(),
        }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The same number for the same name, in every expression.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The host's own form of the name, which is made once. A host must always ask for one type.
    #[inline]
    pub fn handle<T: Any>(&self, make: impl FnOnce(&str) -> T) -> &T {
        let handle = self.0.handle.get_or_init(|| Box::new(make(self.name())));
        handle.downcast_ref().expect("a host has one kind of name")
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// With 64 bits, no two texts of a game share a number, and no table of names has to be kept.
pub(super) fn id_of(text: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// A part of an expression whose value comes from outside.
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) id: u64,
    pub(in crate::brain) fetch: Fetch,
    /// Whether it differs from one of a query's candidates to the next.
    pub(in crate::brain) reads_candidate: bool,
}

#[derive(Clone, Debug)]
pub(in crate::brain) enum Fetch {
    Key(Symbol),
    Agent,
    Candidate,
    Properties(Box<Path>),
    InState(Symbol),
    World(WorldFunction, Box<[Node]>),
}

/// Such as `target.velocity.y`.
#[derive(Clone, Debug)]
pub(in crate::brain) struct Path {
    pub of: Node,
    pub names: Vec<Symbol>,
    /// Where the first name stands, if it is a property of `agent`.
    pub on_agent: Option<Position>,
}

impl Input {
    /// An input that only a scope of the caller's own can answer, by its `id`.
    pub(in crate::brain) fn numbered(id: usize) -> Self {
        Self {
            id: id as u64,
            fetch: Fetch::Candidate,
            reads_candidate: true,
        }
    }

    /// The same number for the same text, in every expression. That of a key is its symbol's.
    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The key, if that is all that it reads.
    #[inline]
    pub fn key(&self) -> Option<&Symbol> {
        match &self.fetch {
            Fetch::Key(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WorldFunction {
    Distance,
    Behind,
    Influence,
    Sees,
    Walk,
    /// A quick figure that `Walk` is never below. No text can name it.
    LeastWalk,
}

/// Gives an expression the values of its inputs.
pub trait Scope {
    fn read(&mut self, input: &Input) -> &Value;
}

/// The game, as a [`Reader`](super::Reader) sees it.
pub trait Source {
    /// `None` when the key is not set.
    fn key(&mut self, key: &Symbol) -> Option<Value>;
    fn set_key(&mut self, key: &Symbol, value: &Value);
    /// The key `agent` if it is set, or else the machine's agent.
    fn agent(&mut self) -> Value;
    /// The character that the machine decides for, whatever the keys say.
    fn own_agent(&mut self) -> Value;
    /// `None` when `of` has no such property.
    fn property(&mut self, of: &Value, name: &Symbol) -> Option<Value>;
    /// Hears of a property that the agent lacks, which is most often a slip.
    fn miss_property(&mut self, _name: &Symbol, _at: Position) {}
    fn is_in_state(&mut self, path: &Symbol) -> bool;
    /// All the arguments are given, and none is null.
    fn ask_world(&mut self, function: WorldFunction, arguments: &[Value]) -> Value;
}
