//! The GPU's side: a kernel in `cuda_std`'s idiom, which wraps its raw parameters in the safe types
//! and calls the function as it was written.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Type};

use super::contract::{self, Contract};
use super::parameter::{Access, Extent, Form, Parameter};
use super::{Instance, Kernel};

/// The function that holds the entries does nothing. It is there so that `pub use` finds the name.
pub fn write(kernel: &Kernel) -> TokenStream {
    let Kernel {
        attributes,
        visibility,
        signature,
        ..
    } = kernel;
    let (name, as_written): (&Ident, TokenStream) = (&signature.ident, kernel.as_written());
    let entries = (kernel.instances().into_iter()).map(|one: Instance| entry(kernel, &one));
    quote! {
        #(#attributes)*
        #[allow(dead_code, clippy::too_many_arguments)]
        #visibility fn #name() {
            #as_written
            #(const _: () = { #entries };)*
        }
    }
}

fn entry(kernel: &Kernel, Instance { name, argument }: &Instance) -> TokenStream {
    let (binding, turbofish): (TokenStream, TokenStream) =
        match kernel.signature.generics.params.first() {
            Some(GenericParam::Const(syn::ConstParam { ident, ty, .. })) => {
                (quote!(const #ident: #ty = #argument;), quote!(::<#ident>))
            }
            Some(GenericParam::Type(syn::TypeParam { ident, .. })) => {
                (quote!(type #ident = #argument;), quote!(::<#ident>))
            }
            _ => Default::default(),
        };
    let Contract { template, numbers } = contract::of(kernel);
    let opening: String = format!("// Contract of {} in ", name.unraw());
    let (block, assumptions): (TokenStream, TokenStream) = assumptions(kernel);
    let raw = kernel.parameters.iter().map(raw_parameters);
    let arguments = kernel.parameters.iter().map(argument_for);
    let arrays = kernel.parameters.iter().filter_map(shared_array);
    let plain = (kernel.parameters.iter()).map(require_plain_data);
    quote! {
        use ::warpwise_kit::macro_support::nvvm_internal;
        #binding
        #block
        #(#plain)*
        #(#arrays)*

        #[::warpwise_kit::macro_support::cuda_std::kernel]
        #[allow(improper_ctypes_definitions, unused_unsafe, clippy::all)]
        pub unsafe fn #name(#(#raw)*) {
            unsafe {
                ::core::arch::asm!(
                    ::core::concat!(#opening, ::core::module_path!(), #template),
                    #(const #numbers,)*
                    options(nomem, nostack),
                );
                #assumptions
                __kernel #turbofish(#(#arguments),*)
            }
        }
    }
}

/// An item that the assumptions need, and the assumptions. The block's sides are the user's code, so
/// they stay outside the `unsafe`.
fn assumptions(kernel: &Kernel) -> (TokenStream, TokenStream) {
    let support: TokenStream = quote!(::warpwise_kit::macro_support);
    let dimensions: u32 = kernel.dimensions() as u32;
    let mut assumptions: TokenStream = quote!(#support::assume_dimensions(#dimensions););
    if kernel.options.one_block {
        assumptions.extend(quote!(#support::assume_one_block();));
    }
    for names in &kernel.options.same_len {
        let (first, others): (&Ident, &[Ident]) = (&names[0], &names[1..]);
        assumptions
            .extend(quote!(#(::core::hint::assert_unchecked(#others.len() == #first.len());)*));
    }
    let Some([x, y, z]) = kernel.block() else {
        return (TokenStream::new(), assumptions);
    };
    assumptions.extend(quote!(#support::assume_block(__BLOCK);));
    (quote!(const __BLOCK: [u32; 3] = [#x, #y, #z];), assumptions)
}

/// Any bytes may arrive, and no pointer may hide in them.
fn require_plain_data(parameter: &Parameter) -> TokenStream {
    let bound: TokenStream = match parameter.form {
        Form::Value => quote!(::warpwise_kit::macro_support::NoUninit),
        Form::Reference(Access::Update, _) => quote!(::warpwise_kit::Updatable),
        Form::Shared | Form::Warp => return TokenStream::new(),
        _ => quote!(::warpwise_kit::macro_support::Pod),
    };
    let element: &Type = &parameter.element;
    quote!(const _: () = { const fn __require<__T: #bound>() {} __require::<#element>() };)
}

fn sides(name: &Ident) -> [Ident; 2] {
    ["width", "height"]
        .map(|side: &str| format_ident!("__{}_{side}", name, span = Span::call_site()))
}

/// Each with its comma.
fn raw_parameters(parameter: &Parameter) -> TokenStream {
    let Parameter {
        name,
        form,
        element,
    } = parameter;
    let slot: TokenStream = quote!(::warpwise_kit::Slot<#element>);
    let [width, height]: [Ident; 2] = sides(name);
    match form {
        Form::Value => quote!(#name: #element,),
        Form::Reference(Access::Exclusive, Extent::One) => quote!(#name: &#slot,),
        Form::Reference(Access::Exclusive, Extent::Array(len)) => {
            quote!(#name: &::warpwise_kit::Slot<[#element; #len]>,)
        }
        Form::Reference(Access::Exclusive, Extent::Slice)
        | Form::PerThread
        | Form::GridStride
        | Form::PerBlock => quote!(#name: &[#slot],),
        Form::Reference(_, Extent::One) => quote!(#name: &#element,),
        Form::Reference(_, Extent::Array(len)) => quote!(#name: &[#element; #len],),
        Form::Reference(_, Extent::Slice) => quote!(#name: &[#element],),
        Form::Matrix => quote!(#name: &[#element], #width: u32, #height: u32,),
        Form::PerPixel | Form::PerTile(_) => quote!(#name: &[#slot], #width: u32, #height: u32,),
        Form::Texels => quote!(#name: ::warpwise_kit::Texture,),
        Form::Shared | Form::Warp => TokenStream::new(),
    }
}

fn argument_for(parameter: &Parameter) -> TokenStream {
    let Parameter {
        name,
        form,
        element,
    } = parameter;
    let [width, height]: [Ident; 2] = sides(name);
    match form {
        Form::Reference(Access::Exclusive, Extent::Slice) => {
            quote!(::warpwise_kit::macro_support::claim_all(#name))
        }
        Form::Reference(Access::Exclusive, _) => quote!(::warpwise_kit::Slot::claim(#name)),
        Form::Value | Form::Reference(..) => quote!(#name),
        Form::Matrix => quote!(::warpwise_kit::Matrix::unchecked(#name, #width, #height)),
        Form::Texels => quote!(::warpwise_kit::Texels::new(#name)),
        Form::PerThread => quote!(::warpwise_kit::PerThread::new(#name)),
        Form::GridStride => quote!(::warpwise_kit::GridStride::new(#name)),
        Form::PerBlock => quote!(::warpwise_kit::PerBlock::new(#name)),
        Form::PerPixel => quote!(::warpwise_kit::PerPixel::new(#name, #width, #height)),
        Form::PerTile([across, down]) => {
            quote!(::warpwise_kit::PerTile::<_, #across, #down>::new(#name, #width, #height))
        }
        Form::Warp => quote!(::warpwise_kit::warp::Warp::of_lanes(u32::MAX)),
        Form::Shared if parameter.is_dynamic_shared() => quote!(::warpwise_kit::Shared::dynamic()),
        Form::Shared => {
            let array: Ident = format_ident!("__array_{name}");
            quote!(::warpwise_kit::Shared::<#element>::fixed(#array()))
        }
    }
}

/// The static has the parameter's name, by which the checker then calls it.
fn shared_array(parameter: &Parameter) -> Option<TokenStream> {
    let Parameter { name, element, .. } = parameter;
    let array: Ident = format_ident!("__array_{name}");
    (matches!(parameter.form, Form::Shared) && !parameter.is_dynamic_shared()).then(|| {
        quote! {
            #[inline(always)]
            fn #array() -> *mut #element {
                #[allow(non_upper_case_globals)]
                #[unsafe(link_section = "space:shared:parameter")]
                static mut #name: ::core::mem::MaybeUninit<#element> = ::core::mem::MaybeUninit::uninit();
                (&raw mut #name).cast()
            }
        }
    })
}
