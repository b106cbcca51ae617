//! The comments in which our linker says what a `trap` stands for.

use super::{Parser, Result};
use crate::lexer::Token;
use crate::{Operand, Panic, Term};

/// Keeps the recursion off the stack's end. The linker nests far less.
const MAX_NESTING: u32 = 64;

/// The panics among the `comments` before a `trap`. Any other comment is only a comment.
pub(super) fn panics(comments: &str) -> impl Iterator<Item = Operand> {
    comments.lines().filter_map(|line: &str| {
        let text: &str = line.trim_start().strip_prefix("// panic")?;
        let panic: Panic = Parser::new(text).ok()?.panic().ok()?;
        Some(Operand::Panic(Box::new(panic)))
    })
}

impl Parser<'_> {
    fn panic(&mut self) -> Result<Panic> {
        let mut condition: Option<Operand> = None;
        if self.peek() == Some(Token::Word("if")) {
            self.advance()?;
            condition = Some(self.operand(0)?);
        }
        self.expect(':')?;
        let message: Vec<Term> = self.separated(|parser: &mut Self| parser.term(0))?;
        match self.peek() {
            None => Ok(Panic { condition, message }),
            Some(_) => self.expected("the end of the line"),
        }
    }

    fn term(&mut self, depth: u32) -> Result<Term> {
        match self.peek() {
            _ if depth > MAX_NESTING => self.error("brackets are nested too deeply"),
            Some(Token::Text(text)) => {
                self.advance()?;
                unescape(text).map_or_else(
                    || self.expected("text"),
                    |text: String| Ok(Term::Text(text)),
                )
            }
            Some(Token::Word(_)) => {
                let name: String = self.word()?;
                if !self.take('(')? {
                    return Ok(Term::Register(name));
                }
                let inner = |parser: &mut Self| parser.term(depth + 1);
                Ok(Term::Call(name, self.list_until(')', inner)?))
            }
            _ => Ok(Term::Number(self.integer()? as u64)),
        }
    }
}

/// PTX is ASCII, so any other character, a quote or a backslash is written as in `\u{22}`.
fn unescape(text: &str) -> Option<String> {
    let mut parts: std::str::Split<&str> = text.split(r"\u{");
    let mut plain: String = parts.next()?.into();
    for part in parts {
        let (digits, rest): (&str, &str) = part.split_once('}')?;
        plain.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
        plain.push_str(rest);
    }
    Some(plain)
}
