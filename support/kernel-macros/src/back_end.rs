//! `cuda_std`'s attributes expand to `#[nvvm_internal(…)]`, which rust-cuda's back end would read.
//! Our macro of that name turns each into what rustc understands, and into a `link_section` that
//! tells our linker the rest.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Error, FnArg, Generics, Ident, Item, ItemFn, LitInt, PatType, Result, Stmt, Type,
    parenthesized, parse_quote,
};

pub fn expand(request: syn::parse::ParseStream, item: TokenStream) -> Result<TokenStream> {
    let kind: Ident = request.parse()?;
    if kind == "used" {
        return Ok(exported(item));
    }
    let arguments;
    parenthesized!(arguments in request);
    match kind.to_string().as_str() {
        "kernel" if arguments.is_empty() => Ok(kernel(syn::parse2(item)?)),
        "kernel" => Err(arguments.error("`#[kernel]` takes no hints here")),
        "addrspace" => in_address_space(&arguments.parse()?, item),
        _ => Err(Error::new(kind.span(), "unknown `nvvm_internal` attribute")),
    }
}

/// The linker puts it in the PTX module that is named after its Rust module.
fn exported(item: TokenStream) -> TokenStream {
    quote! {
        #[unsafe(link_section = ::core::concat!("kernel:", ::core::module_path!()))]
        #item
    }
}

fn kernel(mut function: ItemFn) -> TokenStream {
    function.sig.abi = Some(parse_quote!(extern "ptx-kernel"));
    let parameters = std::mem::take(&mut function.sig.inputs);
    let mut opening: TokenStream = TokenStream::new();
    for (index, parameter) in parameters.into_iter().enumerate() {
        let (FnArg::Typed(slice), Some(element)) = (&parameter, slice_element(&parameter)) else {
            opening.extend(limit_alignment(&parameter, &function.sig.generics));
            function.sig.inputs.push(parameter);
            continue;
        };
        let (start, len) = (
            format_ident!("__start_{index}"),
            format_ident!("__len_{index}"),
        );
        let halves: [FnArg; 2] = [
            parse_quote!(#start: *const #element),
            parse_quote!(#len: ::core::primitive::usize),
        ];
        function.sig.inputs.extend(halves);
        let pattern = &slice.pat;
        opening.extend(quote! {
            let #pattern = {
                // The linker gives the pointer what rustc knows of this parameter, such as that it is read-only.
                #[inline(never)]
                #[unsafe(link_section = "slice")]
                fn __is_slice<__T>(_: &[__T]) {}
                __is_slice(unsafe { ::core::slice::from_raw_parts(#start, #len) });
                unsafe { ::core::slice::from_raw_parts(#start, #len) }
            };
        });
    }
    function
        .block
        .stmts
        .insert(0, Stmt::Item(Item::Verbatim(opening)));
    exported(quote!(#function))
}

/// Without this error, rustc would crash.
fn limit_alignment(parameter: &FnArg, generics: &Generics) -> Option<TokenStream> {
    let FnArg::Typed(PatType { pat, ty, .. }) = parameter else {
        return None;
    };
    let why: String = format!(
        "`{}` is aligned to more than 16 bytes, so it cannot be passed by value: pass it in a buffer",
        pat.to_token_stream()
    );
    // The function lets the type name the kernel's lifetimes, which a constant cannot.
    Some(quote_spanned! {pat.span()=>
        const _: () = {
            const fn __alignment #generics() -> ::core::primitive::usize {
                ::core::mem::align_of::<#ty>()
            }
            ::core::assert!(__alignment() <= 16, "{}", #why);
        };
    })
}

fn slice_element(parameter: &FnArg) -> Option<&Type> {
    let FnArg::Typed(parameter) = parameter else {
        return None;
    };
    let Type::Reference(reference) = ungrouped(&parameter.ty) else {
        return None;
    };
    let Type::Slice(slice) = ungrouped(&reference.elem) else {
        return None;
    };
    Some(&slice.elem)
}

/// A type that came through a `macro_rules!` parameter is inside an invisible group.
pub fn ungrouped(mut ty: &Type) -> &Type {
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    ty
}

fn in_address_space(number: &LitInt, item: TokenStream) -> Result<TokenStream> {
    let section = match number.base10_parse()? {
        1 => "space:global",
        3 => "space:shared",
        4 => "space:constant",
        _ => {
            let message = "a static cannot be in local memory: use a local variable";
            return Err(Error::new(item.span(), message));
        }
    };
    Ok(quote! {
        #[unsafe(link_section = #section)]
        #item
    })
}
