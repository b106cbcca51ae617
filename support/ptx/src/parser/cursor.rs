//! Stepping through tokens.

use logos::{Lexer, Logos};

use super::{ParseError, Result};
use crate::lexer::Token;

pub(super) struct Parser<'a> {
    lexer: Lexer<'a, Token<'a>>,
    next: Option<Token<'a>>,
    /// The line on which `next` starts.
    pub line: u32,
    /// The spaces and comments before `next`.
    pub gap: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut parser = Self {
            lexer: Token::lexer(text),
            next: None,
            line: 1,
            gap: "",
        };
        parser.advance()?;
        Ok(parser)
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.next
    }

    pub fn advance(&mut self) -> Result<()> {
        let (from, end): (usize, usize) = (self.lexer.span().start, self.lexer.span().end);
        let token = self.lexer.next();
        self.gap = self
            .lexer
            .source()
            .get(end..self.lexer.span().start)
            .unwrap_or_default();
        let passed = &self.lexer.source().as_bytes()[from..self.lexer.span().start];
        let newlines = passed.iter().filter(|&&byte| byte == b'\n').count();
        self.line = self.line.saturating_add(newlines as u32);
        self.next = match token.transpose() {
            Ok(token) => token,
            Err(()) => return self.error(format!("unexpected or unclosed {}", self.found())),
        };
        Ok(())
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(ParseError {
            line: self.line,
            message: message.into(),
        })
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        self.error(format!("expected {what}, found {}", self.found()))
    }

    fn found(&self) -> String {
        let bytes = &self.lexer.source().as_bytes()[self.lexer.span()];
        if bytes.is_empty() {
            return "the end of the text".into();
        }
        format!(
            "`{}`",
            String::from_utf8_lossy(&bytes[..bytes.len().min(40)]).escape_debug()
        )
    }

    /// Steps over `mark` if it comes next.
    pub fn take(&mut self, mark: char) -> Result<bool> {
        self.take_token(Token::Mark(mark))
    }

    pub fn take_directive(&mut self, name: &'a str) -> Result<bool> {
        self.take_token(Token::Directive(name))
    }

    fn take_token(&mut self, token: Token<'a>) -> Result<bool> {
        let is_next = self.next == Some(token);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, mark: char) -> Result<()> {
        if self.take(mark)? {
            Ok(())
        } else {
            self.expected(&format!("`{mark}`"))
        }
    }

    pub fn skip_past(&mut self, mark: char) -> Result<()> {
        while self.next.is_some_and(|token| token != Token::Mark(mark)) {
            self.advance()?;
        }
        self.expect(mark)
    }

    pub fn word(&mut self) -> Result<String> {
        let Some(Token::Word(word)) = self.next else {
            return self.expected("a name");
        };
        self.advance()?;
        Ok(word.into())
    }

    pub fn text(&mut self) -> Result<String> {
        let Some(Token::Text(text)) = self.next else {
            return self.expected("text in quotes");
        };
        self.advance()?;
        Ok(text.replace(r"\\", r"\"))
    }

    /// One or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(',')? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items with commas between them, then `close`.
    pub fn list_until<T>(
        &mut self,
        close: char,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if self.take(close)? {
            return Ok(Vec::new());
        }
        let items = self.separated(item)?;
        self.expect(close)?;
        Ok(items)
    }
}
