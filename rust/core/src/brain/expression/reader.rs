//! Evaluates expressions against the game, and fetches each input only once.

use smallvec::SmallVec;

use super::inputs::{Fetch, Input, Path, Scope, Source};
use super::{Effect, Value};

/// The size of the hash table. Past three quarters of it, further inputs are fetched each time.
const PLACES: usize = 64;
const MOST_REMEMBERED: usize = PLACES * 3 / 4;

/// One pass over any number of expressions, during which the game is taken to stand still.
pub struct Reader<S> {
    pub source: S,
    /// Positions in `remembered`, counted from 1.
    places: [u8; PLACES],
    remembered: SmallVec<[(u64, Value); 12]>,
    /// The latest value that was not remembered.
    passing: Value,
    candidate: Value,
}

impl<S: Source> Reader<S> {
    #[inline]
    pub fn new(source: S) -> Self {
        Self {
            source,
            places: [0; PLACES],
            remembered: SmallVec::new(),
            passing: Value::Null,
            candidate: Value::Null,
        }
    }

    /// Call it when a script may have changed something.
    #[inline]
    pub fn forget(&mut self) {
        self.places = [0; PLACES];
        self.remembered.clear();
    }

    /// Sets what `it` stands for. Inputs that do not read it stay remembered.
    pub fn set_candidate(&mut self, candidate: Value) {
        self.candidate = candidate;
    }

    /// Writes the keys in order, so that each assignment sees those before it.
    pub fn apply(&mut self, effect: &Effect) {
        for assignment in &effect.assignments {
            let value = assignment.value.value(self);
            self.source.set_key(&assignment.key, &value);
            self.forget();
        }
    }

    /// The position in `remembered`, or else the free place in the table.
    #[inline]
    fn find(&self, id: u64) -> Result<usize, usize> {
        let mut place = id as usize % PLACES;
        loop {
            let nth = usize::from(self.places[place]).wrapping_sub(1);
            match self.remembered.get(nth) {
                Some((known, _)) if *known == id => return Ok(nth),
                Some(_) => place = (place + 1) % PLACES,
                None => return Err(place),
            }
        }
    }

    #[inline(never)]
    fn fetch_and_remember(&mut self, input: &Input) -> &Value {
        let value = self.fetch(&input.fetch);
        // Fetching the arguments may have filled the place that was free before.
        if !input.reads_candidate
            && self.remembered.len() < MOST_REMEMBERED
            && let Err(place) = self.find(input.id)
        {
            let nth = self.remembered.len();
            self.remembered.push((input.id, value));
            self.places[place] = nth as u8 + 1;
            return &self.remembered[nth].1;
        }
        self.passing = value;
        &self.passing
    }

    #[inline]
    fn fetch(&mut self, fetch: &Fetch) -> Value {
        match fetch {
            Fetch::Key(key) => self.source.key(key).unwrap_or_default(),
            Fetch::Agent => self.source.agent(),
            Fetch::Candidate => self.candidate.clone(),
            Fetch::Properties(path) => self.follow(path),
            Fetch::InState(path) => Value::Bool(self.source.is_in_state(path)),
            Fetch::World(function, arguments) => {
                let mut values = SmallVec::<[Value; 3]>::new();
                if arguments.len() == 1 {
                    values.push(self.source.own_agent());
                }
                values.extend(arguments.iter().map(|argument| argument.value(self)));
                match values.iter().any(Value::is_null) {
                    true => Value::Null,
                    false => self.source.ask_world(*function, &values),
                }
            }
        }
    }

    fn follow(&mut self, path: &Path) -> Value {
        let mut value = path.of.value(self);
        for (nth, name) in path.names.iter().enumerate() {
            let part = match (&value, name.name()) {
                (Value::Null, _) => break,
                (Value::Point2(point), "x") => Some(Value::Float(point.x.into())),
                (Value::Point2(point), "y") => Some(Value::Float(point.y.into())),
                (Value::Point3(point), "x") => Some(Value::Float(point.x.into())),
                (Value::Point3(point), "y") => Some(Value::Float(point.y.into())),
                (Value::Point3(point), "z") => Some(Value::Float(point.z.into())),
                (Value::Node(_) | Value::Other(_), _) => self.source.property(&value, name),
                _ => None,
            };
            if let (None, 0, Some(at)) = (&part, nth, path.on_agent) {
                self.source.miss_property(name, at);
            }
            value = part.unwrap_or_default();
        }
        value
    }
}

impl<S: Source> Scope for Reader<S> {
    #[inline(always)]
    fn read(&mut self, input: &Input) -> &Value {
        match self.find(input.id) {
            Ok(nth) => &self.remembered[nth].1,
            Err(_) => self.fetch_and_remember(input),
        }
    }
}
