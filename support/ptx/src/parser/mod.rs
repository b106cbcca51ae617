//! Recursive descent with one token of lookahead.

mod cursor;
mod function;
mod operand;
mod panic;
mod variable;

use crate::Module;
use crate::lexer::Token;
use cursor::Parser;

/// Why a text is not PTX.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("PTX line {line}: {message}")]
pub struct ParseError {
    pub line: u32,
    pub message: String,
}

type Result<T> = std::result::Result<T, ParseError>;

/// Parses a whole module.
pub fn parse(text: &str) -> std::result::Result<Module, ParseError> {
    let mut parser = Parser::new(text)?;
    if !parser.take_directive("version")? {
        return parser.expected("`.version`, with which PTX begins");
    }
    parser.literal()?;
    let mut module = Module::default();
    while parser.peek().is_some() {
        parser.item(&mut module)?;
    }
    Ok(module)
}

impl Parser<'_> {
    fn item(&mut self, module: &mut Module) -> Result<()> {
        let is_extern = self.take_directive("extern")?;
        if let Some(Token::Directive("visible" | "weak" | "common")) = self.peek() {
            self.advance()?;
        }
        match self.peek() {
            Some(Token::Directive("target")) => {
                self.advance()?;
                self.separated(Self::word)?;
            }
            Some(Token::Directive("address_size")) => {
                self.advance()?;
                module.address_size = Some(self.small_integer()?);
            }
            Some(Token::Directive("file")) => self.file(module)?,
            Some(Token::Directive("section")) => self.skip_past('}')?,
            Some(Token::Directive("pragma" | "alias")) => self.skip_past(';')?,
            Some(Token::Directive("entry" | "func")) => module.functions.push(self.function()?),
            Some(Token::Directive("global" | "const" | "shared" | "local")) => {
                module.variables.extend(self.declaration(is_extern)?);
            }
            _ => return self.expected("a kernel, a function or a variable"),
        }
        Ok(())
    }

    fn file(&mut self, module: &mut Module) -> Result<()> {
        self.advance()?;
        let index = self.small_integer()?;
        let mut path = self.text()?;
        // LLVM may write the directory and the name apart.
        if let Some(Token::Text(_)) = self.peek() {
            path = format!("{path}/{}", self.text()?);
        }
        // A timestamp and a size may follow.
        while self.take(',')? {
            self.integer()?;
        }
        module.files.insert(index, path);
        Ok(())
    }
}
