//! Data that the host and a kernel both see.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Nothing;
use syn::{DeriveInput, Error, ForeignItemStatic, Result, parse_quote};

pub fn constant(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    syn::parse2::<Nothing>(options)?;
    let form: &str = "write it with no value, as in `static FILTER: [f32; 25];`";
    let ForeignItemStatic {
        attrs,
        vis,
        mutability: None,
        ident,
        ty,
        ..
    } = syn::parse2(item.clone()).map_err(|error: Error| Error::new(error.span(), form))?
    else {
        return Err(Error::new_spanned(item, form));
    };
    Ok(quote! {
        #(#attrs)*
        #[cfg(target_os = "cuda")]
        #[unsafe(link_section = "space:constant")]
        #vis static #ident: ::warpwise_kit::Constant<#ty> = ::warpwise_kit::Constant::zeroed();

        #(#attrs)*
        #[cfg(not(target_os = "cuda"))]
        #vis static #ident: ::warpwise::Constant<#ty> = unsafe {
            ::warpwise::Constant::at(::core::concat!(::core::module_path!(), "::", ::core::stringify!(#ident)))
        };
    })
}

/// A `Pod` holds no pointer, so its bytes mean the same on the device.
pub fn device_copy(item: TokenStream) -> Result<TokenStream> {
    let DeriveInput {
        ident,
        mut generics,
        ..
    } = syn::parse2(item)?;
    (generics.make_where_clause().predicates)
        .push(parse_quote!(Self: ::warpwise_kit::macro_support::Pod));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        #[cfg(not(target_os = "cuda"))]
        unsafe impl #parameters ::warpwise::cust::memory::DeviceCopy for #ident #arguments #bounds {}
    })
}
