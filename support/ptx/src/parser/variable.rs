//! Declarations of variables, registers and parameters.

use super::{Parser, Result};
use crate::lexer::Token;
use crate::{Initial, Literal, StateSpace, Type, Variable};

const MAX_DIMENSIONS: usize = 16;

impl Parser<'_> {
    /// A whole statement, such as `.reg .b32 a, b;`.
    pub(super) fn declaration(&mut self, is_extern: bool) -> Result<Vec<Variable>> {
        let element = Variable {
            is_extern,
            ..self.element()?
        };
        let variables = self.separated(|parser| parser.declarator(element.clone()))?;
        self.expect(';')?;
        Ok(variables)
    }

    pub(super) fn parameter(&mut self) -> Result<Variable> {
        let element = self.element()?;
        self.declarator(element)
    }

    /// The directives before the name, as a nameless variable of one element.
    fn element(&mut self) -> Result<Variable> {
        let line = self.line;
        let space = match self.peek() {
            Some(Token::Directive("reg")) => StateSpace::Register,
            Some(Token::Directive("param")) => StateSpace::Param,
            Some(Token::Directive("local")) => StateSpace::Local,
            Some(Token::Directive("shared")) => StateSpace::Shared,
            Some(Token::Directive("const")) => StateSpace::Const,
            Some(Token::Directive("global")) => StateSpace::Global,
            _ => return self.expected("a state space such as `.param`"),
        };
        self.advance()?;

        let (mut ty, mut align, mut vector, mut is_pointer) = (None, None, 1, false);
        while let Some(Token::Directive(name)) = self.peek() {
            self.advance()?;
            match name {
                // What follows `.ptr` describes the memory pointed at, not the parameter.
                "ptr" => is_pointer = true,
                "global" | "const" | "shared" | "local" if is_pointer => {}
                "align" if is_pointer => _ = self.alignment()?,
                "align" => align = Some(self.alignment()?),
                "attribute" => self.skip_past(')')?,
                "v2" => vector = 2,
                "v4" => vector = 4,
                "v8" => vector = 8,
                _ => match Type::from_name(name) {
                    Some(named) => ty = Some(named),
                    None => return self.error(format!("`.{name}` is not a type")),
                },
            }
        }
        let Some(ty) = ty else {
            return self.expected("a type");
        };
        let size = ty.bytes() * vector;
        Ok(Variable {
            name: String::new(),
            space,
            ty,
            vector,
            align: align.unwrap_or(size),
            size: size.into(),
            range: None,
            is_extern: false,
            initializer: Vec::new(),
            line,
        })
    }

    fn alignment(&mut self) -> Result<u32> {
        match self.small_integer()? {
            align if align.is_power_of_two() => Ok(align),
            align => self.error(format!("the alignment {align} is not a power of two")),
        }
    }

    /// The name, with its range or dimensions and its initialiser.
    fn declarator(&mut self, mut variable: Variable) -> Result<Variable> {
        variable.name = self.word()?;
        if self.take('<')? {
            variable.range = Some(self.small_integer()?);
            self.expect('>')?;
        }
        let mut dimensions = self.dimensions()?;
        if variable.vector > 1 {
            dimensions.push(variable.vector.into());
        }
        if self.take('=')? {
            self.initializer(&dimensions, true, &mut variable.initializer)?;
        }
        let given = variable.initializer.len() as u64;
        let elements = match dimensions.first() {
            Some(0) => given,
            _ => product(&dimensions),
        };
        if given > elements {
            return self.error(format!("`{}` has too many initial values", variable.name));
        }
        match elements.checked_mul(variable.ty.bytes().into()) {
            Some(size) if size < 1 << 48 => Ok(Variable { size, ..variable }),
            _ => self.error(format!("`{}` is too large", variable.name)),
        }
    }

    fn dimensions(&mut self) -> Result<Vec<u64>> {
        let mut dimensions = Vec::new();
        while self.take('[')? {
            if dimensions.len() == MAX_DIMENSIONS {
                return self.error(format!(
                    "an array has more than {MAX_DIMENSIONS} dimensions"
                ));
            }
            if self.take(']')? {
                dimensions.push(0);
            } else {
                dimensions.push(self.integer()? as u64);
                self.expect(']')?;
            }
        }
        Ok(dimensions)
    }

    fn initializer(
        &mut self,
        dimensions: &[u64],
        is_outermost: bool,
        values: &mut Vec<Initial>,
    ) -> Result<()> {
        if dimensions.is_empty() || !self.take('{')? {
            values.push(self.initial()?);
            return Ok(());
        }
        let start = values.len();
        self.list_until('}', |parser| {
            parser.initializer(&dimensions[1..], false, values)
        })?;
        if !is_outermost && (values.len() - start) as u64 != product(dimensions) {
            return self.error("an inner row of initial values is not complete");
        }
        Ok(())
    }

    /// A number, an address, or some bytes of an address as in `0xFF00(generic(table)+4)`.
    fn initial(&mut self) -> Result<Initial> {
        if let Some(Token::Word(_)) = self.peek() {
            return self.initial_address(u64::MAX);
        }
        match self.literal()? {
            Literal::Integer(mask) if mask != 0 && self.take('(')? => {
                let address = self.initial_address(mask as u64)?;
                self.expect(')')?;
                Ok(address)
            }
            literal => Ok(Initial::Literal(literal)),
        }
    }

    fn initial_address(&mut self, mask: u64) -> Result<Initial> {
        let mut name = self.word()?;
        let is_generic: bool = name == "generic" && self.take('(')?;
        if is_generic {
            name = self.word()?;
            self.expect(')')?;
        }
        Ok(Initial::Address {
            name,
            offset: self.offset()?,
            mask,
            is_generic,
        })
    }
}

fn product(dimensions: &[u64]) -> u64 {
    dimensions
        .iter()
        .fold(1, |product, &length| product.saturating_mul(length))
}
