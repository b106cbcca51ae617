//! The host's side: a function of the kernel's name that launches it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, Signature, Type, parse_quote};

use super::contract::{self, Contract};
use super::parameter::{Access, Extent, Form, Parameter};
use super::{Instance, Kernel};

/// It holds the kernel as it was written, so that the host's compiler and editors check that too.
pub fn write(kernel: &Kernel) -> TokenStream {
    let Kernel {
        attributes,
        visibility,
        signature: Signature {
            unsafety, ident, ..
        },
        ..
    } = kernel;
    let [launch, name]: [Ident; 2] =
        ["launch", "name"].map(|own| Ident::new(own, Span::mixed_site()));
    let generics: Generics = with_host_bounds(kernel);
    let (_, arguments, bounds) = generics.split_for_impl();
    let turbofish: syn::Turbofish<'_> = arguments.as_turbofish();
    let (as_written, instance): (TokenStream, TokenStream) =
        (kernel.as_written(), instance(kernel));
    let Contract { template, numbers } = contract::of(kernel);
    let template: String = format!("Contract of {{}} in {{}}{template}");
    let (parameters, values): (Vec<TokenStream>, Vec<TokenStream>) =
        kernel.parameters.iter().filter_map(pass).unzip();
    let [contract, given]: [Ident; 2] =
        ["contract", "given"].map(|own| Ident::new(own, Span::mixed_site()));
    // Or a constant that only they name would count as unused.
    let launch_bounds: &[syn::Expr] = &kernel.options.launch_bounds;
    quote! {
        #(#attributes)*
        #[allow(clippy::too_many_arguments, clippy::multiple_bound_locations)]
        #visibility #unsafety fn #ident #generics(
            #launch: ::warpwise::Launch<'_>, #(#parameters),*
        ) -> ::warpwise::Result<()> #bounds {
            #as_written
            let _ = __kernel #turbofish;
            #(let _ = #launch_bounds;)*

            let #name: &::core::primitive::str = #instance;
            let #contract = ::core::format_args!(#template, #name, ::core::module_path!(), #(#numbers),*);
            let #given = &[#(::warpwise::internal::Argument::#values),*];
            unsafe { #launch.under(#contract, #given) }
        }
    }
}

fn with_host_bounds(kernel: &Kernel) -> Generics {
    let mut generics: Generics = kernel.signature.generics.clone();
    if let Some(GenericParam::Type(syn::TypeParam { ident, .. })) =
        kernel.signature.generics.params.first()
    {
        let bound: syn::WherePredicate = parse_quote! {
            #ident: ::warpwise::cust::memory::DeviceCopy + ::warpwise_kit::macro_support::Pod
        };
        generics.make_where_clause().predicates.push(bound);
    }
    generics
}

/// An expression for the name that the kernel has in the PTX.
fn instance(kernel: &Kernel) -> TokenStream {
    let own: String = kernel.signature.ident.unraw().to_string();
    let Some(given) = kernel.generic_name() else {
        return quote!(#own);
    };
    let is_type: bool = kernel.signature.generics.type_params().next().is_some();
    let arm = |Instance { name, argument }: Instance| {
        let name: String = name.to_string();
        let id: TokenStream = quote!(::core::any::TypeId::of);
        match is_type {
            true => quote!(if #id::<#given>() == #id::<#argument>() { #name } else),
            false => quote!(if #given == #argument { #name } else),
        }
    };
    let arms = kernel.instances().into_iter().map(arm);
    let shown: TokenStream = match is_type {
        true => quote!(::core::any::type_name::<#given>()),
        false => quote!(#given),
    };
    quote!(#(#arms)* {
        return ::core::result::Result::Err(::warpwise::internal::not_listed(#own, &#shown));
    })
}

/// The launcher's parameter, and the call that makes an `Argument` of it.
fn pass(parameter: &Parameter) -> Option<(TokenStream, TokenStream)> {
    let (name, plain): (&Ident, Type) = (&parameter.name, parameter.plain());
    // So that an error about the type points at the parameter.
    let here: Span = name.span();
    let slice: TokenStream = quote_spanned!(here=> ::warpwise::cust::memory::DeviceSlice<#plain>);
    let one: TokenStream = quote_spanned!(here=> ::warpwise::cust::memory::DeviceBox<#plain>);
    let side: TokenStream = quote!(::core::primitive::u32);
    let rows: TokenStream = quote!(rows(&*#name.0, #name.1, #name.2));
    let (ty, value): (TokenStream, TokenStream) = match &parameter.form {
        Form::Shared | Form::Warp => return None,
        Form::Value => (quote!(#plain), quote_spanned!(here=> value(&#name))),
        Form::Texels => (quote!(&::warpwise::Texture), quote!(texture(#name))),
        Form::Matrix => (quote!((&#slice, #side, #side)), rows),
        Form::PerPixel | Form::PerTile(_) => (quote!((&mut #slice, #side, #side)), rows),
        Form::Reference(Access::Read, Extent::One) => (quote!(&#one), quote!(one(#name))),
        Form::Reference(_, Extent::One) => (quote!(&mut #one), quote!(one(#name))),
        Form::Reference(Access::Read, _) => (quote!(&#slice), quote!(slice(#name))),
        _ => (quote!(&mut #slice), quote!(slice(#name))),
    };
    Some((quote!(#name: #ty), value))
}
