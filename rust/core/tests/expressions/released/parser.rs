//! Builds a condition from tokens. As in GDScript, `or` binds loosest, then `and`, then `not`.

use super::lexer::{Failure, Lexer, Token};
use super::{Condition, Expression, MAX_LENGTH, MAX_NESTING, Mistake};

pub fn parse(text: &str) -> Result<Option<Condition>, Mistake> {
    let text = text.trim_start_matches('\u{feff}');
    let text: Vec<char> = text.chars().take(MAX_LENGTH + 1).collect();
    Parser::whole(&text).map_err(|(at, cause)| {
        let before = &text[..at.min(text.len())];
        Mistake {
            line: 1 + before.iter().filter(|&&c| c == '\n').count(),
            column: 1 + before.iter().rev().take_while(|&&c| c != '\n').count(),
            cause,
        }
    })
}

type Parsed = Result<Expression, Failure>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
    at: usize,
    depth: usize,
    names: Vec<String>,
}

impl<'a> Parser<'a> {
    fn whole(text: &'a [char]) -> Result<Option<Condition>, Failure> {
        if text.len() > MAX_LENGTH {
            let cause = format!("a condition holds at most {MAX_LENGTH} characters.");
            return Err((MAX_LENGTH, cause));
        }
        let mut lexer = Lexer::new(text);
        let (at, token) = lexer.read()?;
        if token == Token::End {
            return Ok(None);
        }
        let mut parser = Self {
            lexer,
            token,
            at,
            depth: 0,
            names: Vec::new(),
        };
        let root = parser.any()?;
        if parser.token != Token::End {
            return parser.stray();
        }
        let names = parser.names;
        Ok(Some(Condition { root, names }))
    }

    fn advance(&mut self) -> Result<(), Failure> {
        (self.at, self.token) = self.lexer.read()?;
        Ok(())
    }

    fn fail<T>(&self, cause: &str) -> Result<T, Failure> {
        Err((self.at, cause.into()))
    }

    fn stray<T>(&self) -> Result<T, Failure> {
        self.fail(match self.token {
            Token::Close => "this bracket closes nothing.",
            Token::Compare(_) => "comparisons cannot be chained. Write a < b and b < c.",
            _ => "expected \"and\", \"or\" or a comparison such as == here.",
        })
    }

    fn any(&mut self) -> Parsed {
        self.joined(&Token::Or, Self::all, Expression::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined(&Token::And, Self::negation, Expression::All)
    }

    fn joined(
        &mut self,
        joint: &Token,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Expression>) -> Expression,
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
        Ok(join(parts))
    }

    /// Steps over an opening bracket or a `not`, and parses what it governs.
    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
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
            return Ok(Expression::Not(Box::new(self.nested(Self::negation)?)));
        }
        let left = self.operand()?;
        let Token::Compare(how) = self.token else {
            return Ok(left);
        };
        self.advance()?;
        Ok(Expression::Compare(how, Box::new([left, self.operand()?])))
    }

    fn operand(&mut self) -> Parsed {
        let operand = match self.token.clone() {
            Token::Literal(literal) => Expression::Literal(literal),
            Token::Name(name) => self.name(name)?,
            Token::Open => self.bracketed()?,
            Token::End => return self.fail("the condition ends where a value should follow."),
            _ => return self.fail("expected a name, a number or a text in quotes here."),
        };
        self.advance()?;
        if self.token == Token::Open && matches!(operand, Expression::Name(_)) {
            return self.fail("a condition cannot call a method. Store its result with set_value.");
        }
        Ok(operand)
    }

    fn name(&mut self, name: String) -> Result<Expression, Failure> {
        // Read as names, these would be unset values, and the condition would be silently wrong.
        if matches!(&*name, "True" | "TRUE" | "False" | "FALSE" | "NULL" | "NOT") {
            return self.fail(&format!("write {} in lower case.", name.to_lowercase()));
        }
        let known = self.names.iter().position(|other| *other == name);
        Ok(Expression::Name(known.unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        })))
    }

    fn bracketed(&mut self) -> Parsed {
        let opened = self.at;
        let inner = self.nested(Self::any)?;
        match self.token {
            Token::Close => Ok(inner),
            Token::End => Err((opened, "this bracket is never closed.".into())),
            _ => self.stray(),
        }
    }
}
