//! Kernels, functions and the statements in them.

use super::panic::panics;
use super::{Parser, Result};
use crate::lexer::Token;
use crate::{Function, Instruction, Operand, Position, Statement, Variable};

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result<Function> {
        let mut function = Function {
            line: self.line,
            is_kernel: self.peek() == Some(Token::Directive("entry")),
            ..Function::default()
        };
        self.advance()?;
        function.returns = self.parameters()?;
        function.name = self.word()?;
        function.params = self.parameters()?;
        function.max_threads = self.tuning_directives()?;
        if !self.take(';')? {
            function.body = Some(self.body()?);
        }
        Ok(function)
    }

    fn parameters(&mut self) -> Result<Vec<Variable>> {
        if self.take('(')? {
            self.list_until(')', Self::parameter)
        } else {
            Ok(Vec::new())
        }
    }

    /// Returns the limit on threads; the other directives only advise the assembler.
    fn tuning_directives(&mut self) -> Result<Option<u32>> {
        let mut max_threads = None;
        while let Some(Token::Directive(name)) = self.peek() {
            self.advance()?;
            if name == "pragma" {
                self.skip_past(';')?;
            } else if let Some(Token::Number(_)) = self.peek() {
                let extents = self.separated(Self::small_integer)?;
                if matches!(name, "maxntid" | "reqntid") {
                    max_threads = extents.into_iter().reduce(u32::saturating_mul);
                }
            }
        }
        Ok(max_threads)
    }

    fn body(&mut self) -> Result<Vec<Statement>> {
        self.expect('{')?;
        let mut body = Vec::new();
        let mut depth = 0usize;
        loop {
            if self.take('{')? {
                depth += 1;
                body.push(Statement::OpenScope);
            } else if !self.take('}')? {
                self.statement(&mut body)?;
            } else if depth > 0 {
                depth -= 1;
                body.push(Statement::CloseScope);
            } else {
                return Ok(body);
            }
        }
    }

    fn statement(&mut self, body: &mut Vec<Statement>) -> Result<()> {
        let (line, comments): (u32, &str) = (self.line, self.gap);
        match self.peek() {
            Some(Token::Directive("loc")) => body.push(self.source()?),
            Some(Token::Directive("pragma")) => self.skip_past(';')?,
            Some(Token::Directive(_)) => {
                body.extend(
                    self.declaration(false)?
                        .into_iter()
                        .map(Statement::Variable),
                );
            }
            Some(Token::Mark(';')) => self.advance()?,
            Some(Token::Mark('@')) => {
                self.advance()?;
                let guard = if self.take('!')? {
                    Operand::Not
                } else {
                    Operand::Name
                };
                let (guard, name) = (guard(self.word()?), self.word()?);
                body.push(self.instruction(Some(guard), name, line, comments)?);
            }
            Some(Token::Word(_)) => {
                let name = self.word()?;
                if self.take(':')? {
                    body.extend(self.labelled(name)?);
                } else {
                    body.push(self.instruction(None, name, line, comments)?);
                }
            }
            _ => return self.expected("an instruction or `}`"),
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        guard: Option<Operand>,
        mut name: String,
        line: u32,
        comments: &str,
    ) -> Result<Statement> {
        // Inline assembly sometimes has spaces between the modifiers.
        while let Some(Token::Directive(modifier)) = self.peek() {
            name.extend([".", modifier]);
            self.advance()?;
        }
        let mut operands: Vec<Operand> = self.list_until(';', |parser| parser.operand(0))?;
        if name == "trap" {
            operands.extend(panics(comments));
        }
        Ok(Statement::Instruction(Instruction {
            guard,
            name,
            operands,
            line,
        }))
    }

    fn labelled(&mut self, name: String) -> Result<Option<Statement>> {
        if self.take_directive("branchtargets")? {
            let labels = self.list_until(';', Self::word)?;
            return Ok(Some(Statement::BranchTargets { name, labels }));
        }
        // These describe the callee of an indirect call, which describes itself as well.
        if self.take_directive("callprototype")? || self.take_directive("calltargets")? {
            self.skip_past(';')?;
            return Ok(None);
        }
        Ok(Some(Statement::Label(name)))
    }

    fn source(&mut self) -> Result<Statement> {
        self.advance()?;
        let at = self.position()?;
        let mut inlined_at = None;
        while self.take(',')? {
            if self.word()? == "inlined_at" {
                inlined_at = Some(self.position()?);
            } else {
                // `function_name`, then a label or a section, and an offset.
                self.advance()?;
                self.offset()?;
            }
        }
        Ok(Statement::Source { at, inlined_at })
    }

    fn position(&mut self) -> Result<Position> {
        Ok(Position {
            file: self.small_integer()?,
            line: self.small_integer()?,
            column: self.small_integer()?,
        })
    }
}
