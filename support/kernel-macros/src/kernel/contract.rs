//! What a kernel assumes of its launch, as one line of text. `warpwise`'s `contract` module reads it.
//!
//! Each side works out the sizes for itself, and the launcher compares its line with the one in the
//! PTX. So a kernel is never launched as something that it is not.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;
use syn::ext::IdentExt;

use super::Kernel;
use super::parameter::{Access, Extent, Form, Parameter};

pub struct Contract {
    /// With a `{}` for each number. It follows `Contract of NAME in MODULE`.
    pub template: String,
    /// Constant expressions.
    pub numbers: Vec<TokenStream>,
}

pub fn of(kernel: &Kernel) -> Contract {
    let mut contract: Contract = Contract {
        template: format!("; dimensions {}", kernel.dimensions()),
        numbers: Vec::new(),
    };
    if kernel.signature.unsafety.is_some() {
        contract.add("unsafe", []);
    }
    if let Some(sides) = kernel.block() {
        contract.add("block", sides);
    }
    if kernel.options.one_block {
        contract.add("one-block", []);
    }
    for parameter in &kernel.parameters {
        contract.describe(parameter);
    }
    for names in &kernel.options.same_len {
        let names: Vec<String> = names.iter().map(word).collect();
        contract.add(&format!("same-len {}", names.join(" ")), []);
    }
    contract
}

impl Contract {
    fn add(&mut self, words: &str, numbers: impl IntoIterator<Item = TokenStream>) {
        self.template += &format!("; {words}");
        for number in numbers {
            self.template += " {}";
            self.numbers.push(number);
        }
    }

    fn describe(&mut self, parameter: &Parameter) {
        let (role, more): (&str, Vec<TokenStream>) = match &parameter.form {
            Form::Shared => return,
            Form::Warp => return self.add("whole-warps", []),
            Form::Value => ("value", vec![]),
            Form::Reference(access, extent) => (
                match access {
                    Access::Read => "input",
                    Access::Update => "updated",
                    Access::Exclusive => "exclusive",
                },
                match extent {
                    Extent::One => vec![quote!(1_usize)],
                    Extent::Array(len) => vec![quote!((#len) as ::core::primitive::usize)],
                    Extent::Slice => vec![],
                },
            ),
            Form::Matrix => ("matrix", vec![]),
            Form::Texels => ("texels", vec![]),
            Form::PerThread => ("per-thread", vec![]),
            Form::GridStride => ("grid-stride", vec![]),
            Form::PerBlock => ("per-block", vec![]),
            Form::PerPixel => ("per-pixel", vec![]),
            Form::PerTile(sides) => ("per-tile", sides.to_vec()),
        };
        let element: &Type = &parameter.element;
        let layout: [TokenStream; 2] = [
            quote!(::core::mem::size_of::<#element>()),
            quote!(::core::mem::align_of::<#element>()),
        ];
        let words: String = format!("{role} {}", word(&parameter.name));
        self.add(&words, layout.into_iter().chain(more));
    }
}

/// PTX is ASCII, in its comments too.
fn word(name: &syn::Ident) -> String {
    let escaped: String = name.unraw().to_string().escape_default().to_string();
    escaped.replace(['\\', '{', '}'], "")
}
