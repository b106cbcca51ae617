//! What stands in `#[kernel(…)]`.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, GenericArgument, LitInt, Result, Token, bracketed, parenthesized, token};

#[derive(Default)]
pub struct Options {
    /// 0 if it is not given.
    pub dimensions: usize,
    /// Empty if any block will do.
    pub block: Vec<Expr>,
    pub one_block: bool,
    /// The most threads of a block, and then perhaps the least blocks of a multiprocessor.
    pub launch_bounds: Vec<Expr>,
    /// 80 for `sm_80`.
    pub architecture: Option<u32>,
    pub same_len: Vec<Vec<Ident>>,
    /// The generic parameter, and what it can stand for.
    pub instances: Option<(Ident, Vec<TokenStream>)>,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options: Self = Self::default();
        while !input.is_empty() {
            options.add(input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(options)
    }
}

impl Options {
    fn add(&mut self, input: ParseStream) -> Result<()> {
        let name: Ident = input.parse()?;
        let has_value: bool = input.parse::<Option<Token![=]>>()?.is_some();
        let inside;
        match (name.to_string().as_str(), has_value) {
            ("one_block", false) => self.one_block = true,
            ("same_len", false) => {
                parenthesized!(inside in input);
                self.same_len.push(list(&inside)?);
            }
            ("launch_bounds", false) => {
                parenthesized!(inside in input);
                self.launch_bounds = list(&inside)?;
                if self.launch_bounds.len() > 2 {
                    let form: &str =
                        "write `launch_bounds(THREADS)` or `launch_bounds(THREADS, BLOCKS)`";
                    return Err(Error::new(name.span(), form));
                }
            }
            ("architecture", true) => {
                let number: LitInt = input.parse()?;
                self.architecture = Some(number.base10_parse()?);
                if !matches!(self.architecture, Some(80 | 86 | 89 | 90)) {
                    return Err(Error::new(number.span(), "expected 80, 86, 89 or 90"));
                }
            }
            ("dimensions", true) => {
                let number: LitInt = input.parse()?;
                self.dimensions = number.base10_parse()?;
                if !(1..=3).contains(&self.dimensions) {
                    return Err(Error::new(
                        number.span(),
                        "a launch has 1, 2 or 3 dimensions",
                    ));
                }
            }
            ("block", true) => {
                self.block = match input.parse()? {
                    Expr::Tuple(sides) => sides.elems.into_iter().collect(),
                    side => vec![side],
                };
                if !(1..=3).contains(&self.block.len()) {
                    return Err(Error::new(name.span(), "a block has 1, 2 or 3 sides"));
                }
            }
            (_, true) if input.peek(token::Bracket) && self.instances.is_none() => {
                bracketed!(inside in input);
                let arguments: Vec<GenericArgument> = list(&inside)?;
                let arguments = arguments.iter().map(ToTokens::to_token_stream);
                self.instances = Some((name, arguments.collect()));
            }
            _ => {
                let known: &str = "expected `dimensions = 2`, `block = (32, 8)`, `one_block`, \
                                   `same_len(a, b)`, `launch_bounds(256, 2)`, `architecture = 80` \
                                   or one `T = [i32, f32]`";
                return Err(Error::new(name.span(), known));
            }
        }
        Ok(())
    }
}

fn list<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    let items: Punctuated<T, Token![,]> = Punctuated::parse_separated_nonempty(input)?;
    Ok(items.into_iter().collect())
}
