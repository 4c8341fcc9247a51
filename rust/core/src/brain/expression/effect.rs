//! Effects such as `wood += 1; armed = true`.

use super::lexer::{Failure, Token};
use super::node::Node;
use super::parser::{self, Parser};
use super::{Mentions, Mistake, Symbol, Usage};

#[derive(Debug)]
pub struct Effect {
    pub(in crate::brain) assignments: Vec<Assignment>,
    written: Vec<Symbol>,
    mentions: Mentions,
}

/// `wood += 1` is kept as `wood = wood + 1`.
#[derive(Debug)]
pub struct Assignment {
    pub key: Symbol,
    pub value: Node,
}

impl Effect {
    /// A blank text is no effect at all.
    pub fn parse(text: &str) -> Result<Option<Self>, Mistake> {
        parser::with_characters(text, |text| {
            let mut parser = Parser::new(text, Usage::Task)?;
            parser.is_effect = true;
            let assignments = parser.assignments()?;
            let mut written = Vec::new();
            for assignment in &assignments {
                if !written.contains(&assignment.key) {
                    written.push(assignment.key.clone());
                }
            }
            Ok((!assignments.is_empty()).then_some(Self {
                assignments,
                written,
                mentions: parser.mentions,
            }))
        })
    }

    /// The keys that it writes, each once.
    pub fn written(&self) -> &[Symbol] {
        &self.written
    }

    pub fn mentions(&self) -> &Mentions {
        &self.mentions
    }
}

impl Parser<'_> {
    fn assignments(&mut self) -> Result<Vec<Assignment>, Failure> {
        let mut assignments = Vec::new();
        loop {
            while self.token == Token::Semicolon {
                self.advance()?;
            }
            if self.token == Token::End {
                return Ok(assignments);
            }
            assignments.push(self.assignment()?);
            let starts_line = self.text[self.previous_end..self.at].contains(&'\n');
            match self.token {
                Token::End | Token::Semicolon => {}
                Token::Name(_) if starts_line => {}
                Token::Close | Token::Compare(_) => return self.stray(),
                _ => return self.fail("put a ; between two assignments."),
            }
        }
    }

    fn assignment(&mut self) -> Result<Assignment, Failure> {
        const FORM: &str = "an effect sets a value, such as armed = true or wood += 1.";
        let Token::Name(name) = self.token.clone() else {
            return self.fail(FORM);
        };
        self.advance()?;
        let operator = match self.token {
            Token::Assign(operator) => operator,
            Token::Dot => {
                return self
                    .fail("an effect sets only the machine's values. Set a property in a script.");
            }
            _ => return self.fail(FORM),
        };
        self.advance()?;
        let (at, key) = (self.at, Symbol::new(&name));
        let mut value = self.any()?;
        if let Some(operator) = operator {
            let old = Node::OrZero(self.key(&name));
            value = Node::Chain(Box::new(old), [(operator, self.numeric(value, at)?)].into());
        }
        Ok(Assignment { key, value })
    }
}
