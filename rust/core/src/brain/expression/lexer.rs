//! Splits an expression into tokens.

use super::value::{Comparison, Operator, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Literal(Value),
    Name(String),
    Compare(Comparison),
    Operator(Operator),
    /// `=`, or such as `+=`.
    Assign(Option<Operator>),
    And,
    Or,
    Not,
    Open,
    Close,
    Dot,
    Comma,
    Semicolon,
    End,
}

/// A mistake's cause, at a count of characters from the start.
pub type Failure = (usize, String);

pub struct Lexer<'a> {
    text: &'a [char],
    at: usize,
    /// After a value, `-` subtracts. Anywhere else it may be the sign of a number.
    follows_value: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [char]) -> Self {
        Self {
            text,
            at: 0,
            follows_value: false,
        }
    }

    /// Where the latest token ended.
    pub fn at(&self) -> usize {
        self.at
    }

    /// Goes on after a failure at `start`.
    pub fn skip_past(&mut self, start: usize) {
        self.at = self.at.max(start + 1);
    }

    /// The next token and where it starts.
    pub fn read(&mut self) -> Result<(usize, Token), Failure> {
        self.take_while(is_blank);
        let start = self.at;
        let token = match (self.peek(0), self.peek(1)) {
            (None, _) => Ok(Token::End),
            (Some('0'..='9'), _) | (Some('.'), Some('0'..='9')) => self.number(),
            (Some('-'), Some('.' | '0'..='9')) if !self.follows_value => self.number(),
            (Some(quote @ ('"' | '\'')), _) => self.quoted(quote),
            (Some(first), _) if is_word(first) => Ok(self.word()),
            (Some(first), second) => self.symbol(first, second),
        };
        self.follows_value = matches!(token, Ok(Token::Literal(_) | Token::Name(_) | Token::Close));
        token
            .map(|token| (start, token))
            .map_err(|cause| (start, cause))
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.text.get(self.at + ahead).copied()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let start = self.at;
        while self.peek(0).is_some_and(&wanted) {
            self.at += 1;
        }
        self.text[start..self.at].iter().collect()
    }

    fn word(&mut self) -> Token {
        let word = self.take_while(is_word);
        match word.as_str() {
            "and" => Token::And,
            "or" => Token::Or,
            "not" => Token::Not,
            "true" => Token::Literal(Value::Bool(true)),
            "false" => Token::Literal(Value::Bool(false)),
            "null" => Token::Literal(Value::Null),
            _ => Token::Name(word),
        }
    }

    fn number(&mut self) -> Result<Token, String> {
        let mut text = String::new();
        while let Some(next) = self.peek(0) {
            let is_sign =
                matches!(next, '-' | '+') && (text.is_empty() || text.ends_with(['e', 'E']));
            if !(is_word(next) || next == '.' || is_sign) {
                break;
            }
            text.push(next);
            self.at += 1;
        }
        let digits = text.replace('_', "");
        let literal = digits.parse().map(Value::Int);
        let literal = literal.or_else(|_| digits.parse().map(Value::Float));
        literal
            .map(Token::Literal)
            .map_err(|_| format!("\"{text}\" is not a number. Write one like 30 or -0.5."))
    }

    fn quoted(&mut self, quote: char) -> Result<Token, String> {
        let mut text = String::new();
        loop {
            self.at += 1;
            match (self.peek(0), self.peek(1)) {
                (None, _) => return Err(format!("this text has no closing {quote}.")),
                (Some('\\'), Some(escaped @ ('\\' | '"' | '\''))) => {
                    text.push(escaped);
                    self.at += 1;
                }
                (Some(next), _) if next == quote => break,
                (Some(next), _) => text.push(next),
            }
        }
        self.at += 1;
        Ok(Token::Literal(Value::text(text)))
    }

    fn symbol(&mut self, first: char, second: Option<char>) -> Result<Token, String> {
        let (token, length) = match (first, second) {
            ('=', Some('=')) => (Token::Compare(Comparison::Equal), 2),
            ('!', Some('=')) => (Token::Compare(Comparison::NotEqual), 2),
            ('<', Some('=')) => (Token::Compare(Comparison::LessOrEqual), 2),
            ('>', Some('=')) => (Token::Compare(Comparison::GreaterOrEqual), 2),
            ('<', _) => (Token::Compare(Comparison::Less), 1),
            ('>', _) => (Token::Compare(Comparison::Greater), 1),
            ('&', Some('&')) => (Token::And, 2),
            ('|', Some('|')) => (Token::Or, 2),
            ('!', _) => (Token::Not, 1),
            ('(', _) => (Token::Open, 1),
            (')', _) => (Token::Close, 1),
            ('.', _) => (Token::Dot, 1),
            (',', _) => (Token::Comma, 1),
            (';', _) => (Token::Semicolon, 1),
            ('=', _) => (Token::Assign(None), 1),
            (_, Some('=')) => (Token::Assign(Some(operator(first)?)), 2),
            ('*', Some('*')) => return Err(refusal('^')),
            _ => (Token::Operator(operator(first)?), 1),
        };
        self.at += length;
        Ok(token)
    }
}

fn operator(symbol: char) -> Result<Operator, String> {
    Ok(match symbol {
        '+' => Operator::Add,
        '-' => Operator::Subtract,
        '*' => Operator::Multiply,
        '/' => Operator::Divide,
        '%' => Operator::Remainder,
        _ => return Err(refusal(symbol)),
    })
}

fn refusal(symbol: char) -> String {
    let cause = match symbol {
        '&' | '|' => "join conditions with \"and\" or \"or\".",
        '[' => "there are no square brackets. Write a value's bare name, or stats.health.",
        '$' => "a node cannot be named by its path. Store it with set_value, and use that name.",
        '^' => "there are no powers. Write x * x.",
        '“' | '”' | '„' | '‘' | '’' => "this is a curly quote. Use a straight one.",
        _ => return format!("{symbol:?} has no meaning in an expression."),
    };
    cause.into()
}

/// Pasted text brings byte order marks and zero-width spaces, which nobody can see.
fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

fn is_word(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}
