//! What a parameter is, going by how its type is written. If an alias misleads this, the kernel does
//! not compile: the entry builds the type that was recognised, with a lifetime of its own.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Error, FnArg, GenericArgument, Pat, PathArguments, Result, Type, parse_quote};

use crate::back_end::ungrouped;

pub struct Parameter {
    pub name: Ident,
    pub form: Form,
    /// Of a value, its own type. Of `Shared`, the whole array's.
    pub element: Type,
}

pub enum Form {
    Value,
    Reference(Access, Extent),
    Matrix,
    Texels,
    PerThread,
    GridStride,
    PerBlock,
    PerPixel,
    PerTile([TokenStream; 2]),
    Shared,
    Warp,
}

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    /// Through atomics or slots.
    Update,
    Exclusive,
}

pub enum Extent {
    One,
    Array(TokenStream),
    Slice,
}

impl Parameter {
    pub fn of(argument: &FnArg) -> Result<Self> {
        let FnArg::Typed(argument) = argument else {
            return Err(Error::new_spanned(argument, "a kernel cannot be a method"));
        };
        let Pat::Ident(pattern) = &*argument.pat else {
            return Err(Error::new_spanned(argument, "give this parameter a name"));
        };
        if names_a_lifetime(argument.ty.to_token_stream()) {
            let why: &str = "a parameter lasts for one launch: leave its lifetime out";
            return Err(Error::new_spanned(&argument.ty, why));
        }
        let (form, element): (Form, Type) = recognise(ungrouped(&argument.ty))?;
        Ok(Self {
            name: pattern.ident.clone(),
            form,
            element,
        })
    }

    /// The type of an element as the host has it: `u32` for `AtomicU32`.
    pub fn plain(&self) -> Type {
        let element: &Type = &self.element;
        match self.form {
            Form::Reference(Access::Update, _) => match last_segment(element) {
                // Said outright, the host's bounds on a generic `T` apply.
                Some((name, arguments)) if name == "Slot" && arguments.len() == 1 => {
                    parse_quote!(#(#arguments)*)
                }
                _ => parse_quote!(<#element as ::warpwise_kit::Updatable>::Plain),
            },
            _ => element.clone(),
        }
    }

    pub fn has_len(&self) -> bool {
        use Form::*;
        !matches!(
            self.form,
            Value | Reference(_, Extent::One | Extent::Array(_)) | Texels | Shared | Warp
        )
    }

    pub fn is_dynamic_shared(&self) -> bool {
        matches!((&self.form, &self.element), (Form::Shared, Type::Slice(_)))
    }

    /// With more, two threads would have the same share.
    pub fn most_dimensions(&self) -> usize {
        match self.form {
            Form::PerThread | Form::GridStride => 1,
            Form::PerPixel | Form::PerTile(_) => 2,
            _ => 3,
        }
    }
}

fn recognise(ty: &Type) -> Result<(Form, Type)> {
    if let Type::Reference(reference) = ty {
        let (extent, element): (Extent, &Type) = match ungrouped(&reference.elem) {
            Type::Slice(slice) => (Extent::Slice, &slice.elem),
            Type::Array(array) => (Extent::Array(array.len.to_token_stream()), &array.elem),
            one => (Extent::One, one),
        };
        let access: Access = match last_segment(element) {
            _ if reference.mutability.is_some() => Access::Exclusive,
            Some((name, _)) if name == "Slot" || name.starts_with("Atomic") => Access::Update,
            _ => Access::Read,
        };
        return Ok((Form::Reference(access, extent), element.clone()));
    }
    if let Type::Ptr(_) = ty {
        let why: &str =
            "take an output such as `PerThread<T>`. For raw pointers, use `cuda_std::kernel`";
        return Err(Error::new_spanned(ty, why));
    }
    let (name, arguments): (String, Vec<TokenStream>) = last_segment(ty).unwrap_or_default();
    let form: Form = match (name.as_str(), &arguments[..]) {
        ("Matrix", [_]) => Form::Matrix,
        ("PerThread", [_]) => Form::PerThread,
        ("GridStride", [_]) => Form::GridStride,
        ("PerBlock", [_]) => Form::PerBlock,
        ("PerPixel", [_]) => Form::PerPixel,
        ("PerTile", [_, width, height]) => Form::PerTile([width.clone(), height.clone()]),
        ("Shared", [_]) => Form::Shared,
        ("Texels", []) => return Ok((Form::Texels, parse_quote!(f32))),
        ("Warp", []) => return Ok((Form::Warp, parse_quote!(()))),
        _ => return Ok((Form::Value, ty.clone())),
    };
    let element: Type = syn::parse2(arguments[0].clone())?;
    Ok((form, ungrouped(&element).clone()))
}

/// `a::Name<'_, T, N>` gives `Name`, with `T` and `N`.
fn last_segment(ty: &Type) -> Option<(String, Vec<TokenStream>)> {
    let Type::Path(path) = ungrouped(ty) else {
        return None;
    };
    let segment: &syn::PathSegment = path.path.segments.last()?;
    let mut arguments: Vec<TokenStream> = Vec::new();
    if let PathArguments::AngleBracketed(list) = &segment.arguments {
        let others = (list.args.iter()).filter(|one| !matches!(one, GenericArgument::Lifetime(_)));
        arguments.extend(others.map(|one: &GenericArgument| quote!(#one)));
    }
    Some((segment.ident.to_string(), arguments))
}

/// With `'static`, a kernel could keep a buffer for a later launch.
fn names_a_lifetime(tokens: TokenStream) -> bool {
    let mut follows_quote: bool = false;
    tokens.into_iter().any(|token: TokenTree| {
        let is_quote: bool = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (token, std::mem::replace(&mut follows_quote, is_quote)) {
            (TokenTree::Group(group), _) => names_a_lifetime(group.stream()),
            (TokenTree::Ident(name), true) => name != "_",
            _ => false,
        }
    })
}
