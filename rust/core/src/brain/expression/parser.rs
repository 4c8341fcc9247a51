//! Builds an expression from tokens. The operators bind as they do in GDScript.

use super::inputs::{Fetch, Input, Scope};
use super::lexer::{Failure, Lexer, Token};
use super::node::Node;
use super::value::Operator;
use super::{MAX_LENGTH, MAX_NESTING, Mentions, Mistake, Position, Usage, Value};

pub fn expression(text: &str, usage: Usage) -> Result<Option<(Node, Mentions)>, Mistake> {
    with_characters(text, |text| {
        let mut parser = Parser::new(text, usage)?;
        if parser.token == Token::End {
            return Ok(None);
        }
        let root = parser.any()?;
        match parser.token {
            Token::End => Ok(Some((root, parser.mentions))),
            _ => parser.stray(),
        }
    })
}

/// Runs `parse` on the characters of `text`, and gives a failure its line and column.
pub fn with_characters<T>(
    text: &str,
    parse: impl FnOnce(&[char]) -> Result<T, Failure>,
) -> Result<T, Mistake> {
    let text = text.trim_start_matches('\u{feff}');
    let text: Vec<char> = text.chars().take(MAX_LENGTH + 1).collect();
    let parsed = match text.len() > MAX_LENGTH {
        true => Err((
            MAX_LENGTH,
            format!("it holds at most {MAX_LENGTH} characters."),
        )),
        false => parse(&text),
    };
    parsed.map_err(|(at, cause)| position(&text, at).mistake(cause))
}

pub fn position(text: &[char], at: usize) -> Position {
    let before = &text[..at.min(text.len())];
    Position {
        line: 1 + before.iter().filter(|&&c| c == '\n').count(),
        column: 1 + before.iter().rev().take_while(|&&c| c != '\n').count(),
    }
}

pub type Parsed = Result<Node, Failure>;

pub struct Parser<'a> {
    pub text: &'a [char],
    lexer: Lexer<'a>,
    pub token: Token,
    /// Where `token` starts, and where the one before it ended.
    pub at: usize,
    pub previous_end: usize,
    depth: usize,
    pub open_calls: usize,
    pub usage: Usage,
    pub is_effect: bool,
    pub mentions: Mentions,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [char], usage: Usage) -> Result<Self, Failure> {
        let mut lexer = Lexer::new(text);
        let (at, token) = lexer.read()?;
        Ok(Self {
            text,
            lexer,
            token,
            at,
            previous_end: 0,
            depth: 0,
            open_calls: 0,
            usage,
            is_effect: false,
            mentions: Mentions::default(),
        })
    }

    pub fn advance(&mut self) -> Result<(), Failure> {
        self.previous_end = self.lexer.at();
        (self.at, self.token) = self.lexer.read()?;
        Ok(())
    }

    pub fn fail<T>(&self, cause: &str) -> Result<T, Failure> {
        Err((self.at, cause.into()))
    }

    pub fn stray<T>(&self) -> Result<T, Failure> {
        self.fail(match self.token {
            Token::Close => "this bracket closes nothing.",
            Token::Compare(_) => "comparisons cannot be chained. Write a < b and b < c.",
            Token::Assign(None) => "a single = does not compare. Use ==, <= or >=.",
            Token::Assign(_) => "only an effect can change a value.",
            Token::Comma => {
                "a comma has no meaning here. Write decimals like 0.5, and join with \"and\"."
            }
            Token::Semicolon => "only an effect has several parts. Join conditions with \"and\".",
            _ => "expected \"and\", \"or\" or an operator such as == or + here.",
        })
    }

    pub fn any(&mut self) -> Parsed {
        self.joined(&Token::Or, Self::all, Node::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined(&Token::And, Self::negation, Node::All)
    }

    fn joined(
        &mut self,
        joint: &Token,
        part: fn(&mut Self) -> Parsed,
        join: fn(Box<[Node]>) -> Node,
    ) -> Parsed {
        let first = part(self)?;
        if self.token != *joint {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.token == *joint {
            self.advance()?;
            parts.push(part(self)?);
        }
        Ok(join(parts.into()))
    }

    /// Steps over an opening bracket, a `not` or a `-`, and parses what it governs.
    pub fn nested<T>(&mut self, inner: fn(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        if self.depth == MAX_NESTING {
            return self.fail(&format!("nested more than {MAX_NESTING} deep."));
        }
        self.advance()?;
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn negation(&mut self) -> Parsed {
        if self.token == Token::Not {
            return Ok(Node::Not(Box::new(self.nested(Self::negation)?)));
        }
        let left = self.sum()?;
        let Token::Compare(how) = self.token else {
            return Ok(left);
        };
        self.advance()?;
        Ok(Node::Compare(how, Box::new([left, self.sum()?])))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Parsed {
        let operators = [Operator::Multiply, Operator::Divide, Operator::Remainder];
        self.chain(&operators, Self::signed)
    }

    fn chain(&mut self, operators: &[Operator], part: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.at;
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Token::Operator(operator) = self.token
            && operators.contains(&operator)
        {
            self.advance()?;
            let at = self.at;
            let operand = part(self)?;
            rest.push((operator, self.numeric(operand, at)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let first = Box::new(self.numeric(first, start)?);
        Ok(folded(Node::Chain(first, rest.into())))
    }

    fn signed(&mut self) -> Parsed {
        let sign = match self.token {
            Token::Operator(Operator::Subtract) => -1,
            Token::Operator(Operator::Add) => 1,
            _ => return self.operand(),
        };
        let at = self.at;
        let operand = self.nested(Self::signed)?;
        let operand = Box::new(self.numeric(operand, at)?);
        let sign = (Operator::Multiply, Node::Constant(Value::Int(sign)));
        Ok(folded(Node::Chain(operand, [sign].into())))
    }

    /// Readies `operand`, which starts at `at`, for arithmetic.
    pub fn numeric(&self, operand: Node, at: usize) -> Parsed {
        match operand {
            Node::Constant(Value::Text(_)) => Err((
                at,
                "a text cannot be calculated with. Write a value's name without quotes.".into(),
            )),
            Node::Input(input) if self.is_effect && matches!(input.fetch, Fetch::Key(_)) => {
                Ok(Node::OrZero(input))
            }
            operand => Ok(operand),
        }
    }

    fn operand(&mut self) -> Parsed {
        let start = self.at;
        let operand = match self.token.clone() {
            Token::Literal(value) => self.advance().map(|()| Node::Constant(value))?,
            Token::Name(name) => self.named(&name)?,
            Token::Open => self.bracketed(Self::any)?,
            Token::End => return self.fail("it ends where a value should follow."),
            Token::Assign(_) => return self.stray(),
            _ => return self.fail("expected a name, a number or a text in quotes here."),
        };
        self.properties(operand, start)
    }

    /// Parses from an opening bracket to just after the one that closes it.
    pub fn bracketed<T>(
        &mut self,
        inner: fn(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let opened = self.at;
        let inner = self.nested(inner)?;
        match self.token {
            Token::Close => self.advance().map(|()| inner),
            Token::End => Err((opened, "this bracket is never closed.".into())),
            _ => self.stray(),
        }
    }
}

/// Works out a calculation that reads nothing.
pub fn folded(node: Node) -> Node {
    struct Nothing(Value);

    impl Scope for Nothing {
        fn read(&mut self, _: &Input) -> &Value {
            &self.0
        }
    }

    let mut is_constant = true;
    node.for_each_input(&mut |_| is_constant = false);
    match is_constant {
        true => Node::Constant(node.value(&mut Nothing(Value::Null))),
        false => node,
    }
}
