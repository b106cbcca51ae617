//! The kit's `#[kernel]`. For the GPU it writes an `entry` on `cuda_std`'s, and for the host a
//! `launcher`. Both carry the same `contract`, which the launcher checks and the entry relies on.

mod contract;
mod entry;
mod hints;
mod launcher;
mod options;
mod parameter;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, GenericParam, Result, ReturnType, Signature, Visibility};

use options::Options;
use parameter::{Form, Parameter};

struct Kernel {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    signature: Signature,
    /// Left unparsed, so that it may use any syntax that rustc knows.
    body: TokenStream,
    parameters: Vec<Parameter>,
    options: Options,
}

/// One compiled form of a kernel.
struct Instance {
    /// As the PTX has it.
    name: Ident,
    /// What the generic parameter stands for, if there is one.
    argument: Option<TokenStream>,
}

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options: Options = syn::parse2(options)?;
    let kernel: Kernel = (|input: ParseStream| Kernel::parse(input, options)).parse2(item)?;
    kernel.check()?;
    let (for_gpu, for_host): (TokenStream, TokenStream) =
        (entry::write(&kernel), launcher::write(&kernel));
    Ok(quote! {
        #[cfg(target_os = "cuda")]
        #for_gpu
        #[cfg(not(target_os = "cuda"))]
        #for_host
    })
}

/// A kernel's name is not mangled, and neither are those of the driver's and the runtime's functions.
fn is_reserved(name: &Ident) -> bool {
    let name: String = syn::ext::IdentExt::unraw(name).to_string();
    let taken: &str = "malloc free vprintf memcpy memmove memset memcmp bcmp strlen";
    name.starts_with("__") || taken.split(' ').any(|one: &str| one == name)
}

impl Kernel {
    fn parse(input: ParseStream, options: Options) -> Result<Self> {
        let attributes: Vec<Attribute> = input.call(Attribute::parse_outer)?;
        let visibility: Visibility = input.parse()?;
        let signature: Signature = input.parse()?;
        let parameters = signature.inputs.iter().map(Parameter::of);
        Ok(Self {
            attributes,
            visibility,
            parameters: parameters.collect::<Result<_>>()?,
            signature,
            body: input.parse()?,
            options,
        })
    }

    fn check(&self) -> Result<()> {
        let refuse = |place: &dyn ToTokens, why: &str| Err(Error::new_spanned(place, why));
        let Signature {
            output, generics, ..
        } = &self.signature;
        if matches!(output, ReturnType::Type(..)) {
            return refuse(
                output,
                "a kernel returns nothing: write to an output instead",
            );
        }
        if !self.signature.ident.to_string().is_ascii() {
            return refuse(&self.signature.ident, "PTX takes only ASCII names");
        }
        if self
            .instances()
            .iter()
            .any(|one: &Instance| is_reserved(&one.name))
        {
            return refuse(
                &self.signature.ident,
                "this name would replace a function that other kernels call",
            );
        }
        let listed: Option<&Ident> = self.options.instances.as_ref().map(|(name, _)| name);
        if generics.params.len() != usize::from(listed.is_some()) || self.generic_name() != listed {
            let why: &str = "a kernel can have one generic parameter, whose types or constants it \
                             lists: `#[kernel(T = [i32, f32])]`";
            return refuse(&self.signature, why);
        }
        let mut dynamic = (self.parameters.iter()).filter(|one| one.is_dynamic_shared());
        if let Some(second) = dynamic.nth(1) {
            let why: &str =
                "a kernel has only one dynamic array: take a `Shared<[u8]>` and `carve` it";
            return refuse(&second.name, why);
        }
        for parameter in &self.parameters {
            if self.dimensions() > parameter.most_dimensions() {
                let why: String = format!(
                    "this output is for a launch of {}-D at most",
                    parameter.most_dimensions()
                );
                return refuse(&parameter.name, &why);
            }
        }
        for name in self.options.same_len.iter().flatten() {
            if !(self.parameters.iter()).any(|one| one.name == *name && one.has_len()) {
                return refuse(name, "this is no slice or output of the kernel");
            }
        }
        Ok(())
    }

    fn dimensions(&self) -> usize {
        let has_picture: bool = (self.parameters.iter())
            .any(|one: &Parameter| matches!(one.form, Form::PerPixel | Form::PerTile(_)));
        let implied: usize = self.options.block.len().max(1 + usize::from(has_picture));
        implied.max(self.options.dimensions)
    }

    fn generic_name(&self) -> Option<&Ident> {
        match self.signature.generics.params.first()? {
            GenericParam::Type(parameter) => Some(&parameter.ident),
            GenericParam::Const(parameter) => Some(&parameter.ident),
            GenericParam::Lifetime(_) => None,
        }
    }

    fn instances(&self) -> Vec<Instance> {
        let own: String = syn::ext::IdentExt::unraw(&self.signature.ident).to_string();
        let Some((_, arguments)) = &self.options.instances else {
            let name: Ident = self.signature.ident.clone();
            return vec![Instance {
                name,
                argument: None,
            }];
        };
        let (first_word, rest): (&str, &str) = own.split_at(own.find('_').unwrap_or(own.len()));
        let instance = |argument: &TokenStream| {
            let mut word: String = argument.to_string();
            word.retain(|c: char| c.is_ascii_alphanumeric());
            Instance {
                name: Ident::new(&format!("{first_word}_{word}{rest}"), Span::call_site()),
                argument: Some(argument.clone()),
            }
        };
        arguments.iter().map(instance).collect()
    }

    /// The function as it was written, under a name that cannot hide one of the user's.
    fn as_written(&self) -> TokenStream {
        let signature: Signature = Signature {
            ident: Ident::new("__kernel", self.signature.ident.span()),
            ..self.signature.clone()
        };
        let body: &TokenStream = &self.body;
        quote!(#[inline(always)] #signature #body)
    }

    /// The sides of a fixed block, each an expression of the type `u32`.
    fn block(&self) -> Option<[TokenStream; 3]> {
        let side = |axis: usize| match self.options.block.get(axis) {
            Some(side) => quote!((#side) as ::core::primitive::u32),
            None => quote!(1_u32),
        };
        (!self.options.block.is_empty()).then(|| [0, 1, 2].map(side))
    }
}
