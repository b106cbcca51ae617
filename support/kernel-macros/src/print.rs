//! `print!` and `println!`. Each argument is shown through `Shown`, which says why.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Expr, LitStr, Result, Token, parse::Parser};

pub fn expand(arguments: TokenStream, end: &str) -> Result<TokenStream> {
    let parsed: Punctuated<Expr, Token![,]> = Punctuated::parse_terminated.parse2(arguments)?;
    let mut given = parsed.into_iter();
    let text: LitStr = match given.next() {
        Some(first) => syn::parse2(first.into_token_stream())?,
        None => syn::parse_quote!(""),
    };
    let shown =
        |value: &dyn ToTokens| quote!(::warpwise_kit::macro_support::Shown(&(#value)).value());

    let mut captured: BTreeSet<String> = names_in(&text.value());
    let mut arguments: Vec<TokenStream> = Vec::new();
    for argument in given {
        arguments.push(match argument {
            Expr::Assign(named) => {
                let (name, value): (&Expr, TokenStream) = (&named.left, shown(&named.right));
                captured.remove(&name.to_token_stream().to_string());
                quote!(#name = #value)
            }
            value => shown(&value),
        });
    }
    for name in captured {
        let name: Ident = Ident::new(&name, text.span());
        let value: TokenStream = shown(&name);
        arguments.push(quote!(#name = #value));
    }
    let text: LitStr = LitStr::new(&(text.value() + end), text.span());
    Ok(quote!({
        #[allow(unused_imports)]
        use ::warpwise_kit::macro_support::ByReference as _;
        ::warpwise_kit::macro_support::print(::core::format_args!(#text, #(#arguments),*))
    }))
}

/// The `name` of each `{name}` and `{name:…}`.
fn names_in(text: &str) -> BTreeSet<String> {
    let unescaped: String = text.replace("{{", "");
    let placeholders = unescaped.split('{').skip(1);
    placeholders
        .filter_map(|rest: &str| rest.split(['}', ':']).next())
        .filter(|name: &&str| syn::parse_str::<Ident>(name).is_ok())
        .map(|name: &str| name.trim().to_owned())
        .collect()
}
