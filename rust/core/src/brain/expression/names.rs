//! What a name means: a key, the agent, a property or a function.

use std::ops::RangeInclusive;

use super::inputs::{Fetch, Input, Path, id_of};
use super::lexer::{Failure, Lexer, Token};
use super::node::{Math, Node};
use super::parser::{Parsed, Parser, folded, position};
use super::{Symbol, Usage, Value, WorldFunction as World};
use crate::base::nearest_name;

#[derive(Clone, Copy)]
enum Function {
    Math(Math),
    World(World),
    InState,
}

/// How each function is written, and how many arguments it takes.
const FUNCTIONS: [(&str, RangeInclusive<usize>, Function); 13] = [
    ("min(a, b)", 2..=usize::MAX, Function::Math(Math::Min)),
    ("max(a, b)", 2..=usize::MAX, Function::Math(Math::Max)),
    ("abs(x)", 1..=1, Function::Math(Math::Abs)),
    ("clamp(x, low, high)", 3..=3, Function::Math(Math::Clamp)),
    ("ramp(x, from, to)", 3..=3, Function::Math(Math::Ramp)),
    ("in_state(\"Legs/Run\")", 1..=1, Function::InState),
    ("distance(a, b)", 1..=2, Function::World(World::Distance)),
    ("walk(a, b)", 1..=2, Function::World(World::Walk)),
    ("sees(a, b)", 1..=2, Function::World(World::Sees)),
    ("behind(a, b)", 1..=2, Function::World(World::Behind)),
    (
        "influence(\"group\", at, radius)",
        3..=3,
        Function::World(World::Influence),
    ),
    ("Vector2(x, y)", 2..=2, Function::Math(Math::Point)),
    ("Vector3(x, y, z)", 3..=3, Function::Math(Math::Point)),
];

/// How each function is written, such as `abs(x)`.
pub fn function_forms() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|it| it.0)
}

fn name_in(form: &str) -> &str {
    form.split('(').next().unwrap_or(form)
}

impl Parser<'_> {
    /// Parses a name, and its arguments if it has any.
    pub fn named(&mut self, name: &str) -> Parsed {
        // Read as keys, these would be unset, and the condition would be silently wrong.
        if matches!(name, "True" | "TRUE" | "False" | "FALSE" | "NULL" | "NOT") {
            return self.fail(&format!("write {} in lower case.", name.to_lowercase()));
        }
        let start = self.at;
        self.advance()?;
        let is_transition = self.usage == Usage::Transition;
        let fetch = match name {
            _ if self.token == Token::Open => return self.call(name, start),
            "INF" if !(is_transition && self.has_only_first_forms()) => {
                return Ok(Node::Constant(Value::Float(f64::INFINITY)));
            }
            "agent" if !is_transition || self.open_calls > 0 || self.token == Token::Dot => {
                Fetch::Agent
            }
            "it" if self.usage == Usage::Query => Fetch::Candidate,
            _ => return Ok(Node::Input(self.key(name))),
        };
        Ok(self.input(fetch, start))
    }

    pub fn key(&mut self, name: &str) -> Input {
        let keys = &mut self.mentions.keys;
        let known = keys.iter().find(|key| key.name() == name).cloned();
        let key = known.unwrap_or_else(|| {
            keys.push(Symbol::new(name));
            keys[keys.len() - 1].clone()
        });
        Input {
            id: key.id(),
            fetch: Fetch::Key(key),
            reads_candidate: false,
        }
    }

    /// Parses the properties after `of`, which began at `start`.
    pub fn properties(&mut self, of: Node, start: usize) -> Parsed {
        let is_agent = matches!(&of, Node::Input(input) if matches!(input.fetch, Fetch::Agent));
        let (mut names, mut on_agent) = (Vec::new(), None);
        while self.token == Token::Dot {
            self.advance()?;
            let Token::Name(name) = &self.token else {
                return self.fail("expected the name of a property after the dot.");
            };
            let name = Symbol::new(name);
            if is_agent && names.is_empty() {
                let at = position(self.text, self.at);
                self.mentions.agent_properties.push((name.clone(), at));
                on_agent = Some(at);
            }
            names.push(name);
            self.advance()?;
        }
        if names.is_empty() {
            return Ok(of);
        }
        if self.token == Token::Open {
            return self.fail(
                "a condition cannot call a method. Read a property, which may have a getter, or \
                 store the result with set_value.",
            );
        }
        self.mentions.reads_properties = true;
        let path = Path {
            of,
            names,
            on_agent,
        };
        Ok(self.input(Fetch::Properties(Box::new(path)), start))
    }

    /// Whether the text has no arithmetic, properties or calls. Such a condition was valid before
    /// `INF` was a number, so there it is still a key.
    fn has_only_first_forms(&self) -> bool {
        let (mut lexer, mut follows_name) = (Lexer::new(self.text), false);
        loop {
            match lexer.read().map(|(_, token)| token) {
                Ok(Token::End) | Err(_) => return true,
                Ok(Token::Operator(_) | Token::Dot) => return false,
                Ok(Token::Open) if follows_name => return false,
                Ok(token) => follows_name = matches!(token, Token::Name(_)),
            }
        }
    }

    /// An input other than a key, which reaches from `start` to the current token.
    fn input(&mut self, fetch: Fetch, start: usize) -> Node {
        self.mentions.reads_more_than_keys = true;
        let mut reads_candidate = matches!(fetch, Fetch::Candidate);
        let mut note =
            |node: &Node| node.for_each_input(&mut |it| reads_candidate |= it.reads_candidate);
        match &fetch {
            Fetch::Properties(path) => note(&path.of),
            Fetch::World(_, arguments) => arguments.iter().for_each(note),
            _ => {}
        }
        // The same text means something else in a query, where `it` is no key.
        let text = &self.text[start..self.previous_end];
        Node::Input(Input {
            id: id_of((text, reads_candidate, self.is_effect)),
            fetch,
            reads_candidate,
        })
    }

    fn call(&mut self, name: &str, start: usize) -> Parsed {
        let Some((form, count, function)) = FUNCTIONS.iter().find(|it| name_in(it.0) == name)
        else {
            let known: Vec<_> = FUNCTIONS.iter().map(|it| name_in(it.0)).collect();
            if let Some(meant) = nearest_name(name, known.iter().copied()) {
                let cause = format!("there is no function {name}(). Did you mean {meant}()?");
                return Err((start, cause));
            }
            return self.fail(&format!(
                "a condition cannot call {name}(). Store its result with set_value. The functions \
                 are {}.",
                known.join(", ")
            ));
        };
        self.open_calls += 1;
        let arguments = self.bracketed(Self::arguments)?;
        self.open_calls -= 1;
        if !count.contains(&arguments.len()) {
            let cause = format!("{name} has the wrong number of arguments. Write {form}.");
            return Err((start, cause));
        }
        let fetch = match *function {
            Function::Math(math) => return self.math(math, arguments),
            Function::World(function) => world(function, form, arguments)?,
            Function::InState => {
                let (at, Node::Constant(Value::Text(path))) = &arguments[0] else {
                    let cause = format!("put the state's name in quotes, as in {form}.");
                    return Err((arguments[0].0, cause));
                };
                let (path, at) = (Symbol::new(path.trim()), position(self.text, *at));
                self.mentions.states.push((path.clone(), at));
                Fetch::InState(path)
            }
        };
        Ok(self.input(fetch, start))
    }

    /// Each argument, and where it starts.
    fn arguments(&mut self) -> Result<Vec<(usize, Node)>, Failure> {
        let mut arguments = Vec::new();
        while !matches!(self.token, Token::Close | Token::End) {
            arguments.push((self.at, self.any()?));
            if self.token != Token::Comma {
                break;
            }
            self.advance()?;
        }
        Ok(arguments)
    }

    fn math(&self, math: Math, arguments: Vec<(usize, Node)>) -> Parsed {
        let arguments = arguments.into_iter().map(|(at, it)| self.numeric(it, at));
        let mut arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        if let (Math::Ramp, [Node::Input(_), Node::Constant(from), Node::Constant(to)]) =
            (math, &arguments[..])
            && let ends = [from.number(), to.number()]
            && let Node::Input(input) = arguments.swap_remove(0)
        {
            return Ok(Node::Ramp(input, ends));
        }
        Ok(folded(Node::Math(math, arguments.into())))
    }
}

/// Refuses the arguments that can be seen to be of the wrong kind.
fn world(function: World, form: &str, arguments: Vec<(usize, Node)>) -> Result<Fetch, Failure> {
    for (nth, (at, argument)) in arguments.iter().enumerate() {
        let Some(value) = argument.constant().filter(|value| !value.is_null()) else {
            continue;
        };
        let (fits, wanted) = match (function, nth) {
            (World::Influence, 0) => (matches!(value, Value::Text(_)), "a group's name in quotes"),
            (World::Influence, 2) => (value.number() > 0.0, "a radius above 0"),
            _ => (
                matches!(value, Value::Point2(_) | Value::Point3(_)),
                "a node or a point, such as target without quotes",
            ),
        };
        if !fits {
            return Err((*at, format!("here {form} needs {wanted}.")));
        }
    }
    let arguments = arguments.into_iter().map(|(_, argument)| argument);
    Ok(Fetch::World(function, arguments.collect()))
}
