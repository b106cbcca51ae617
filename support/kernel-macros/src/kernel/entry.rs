//! The GPU's side: a kernel in `cuda_std`'s idiom, which wraps its raw parameters in the safe types
//! and calls the function as it was written.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Type};

use super::contract::{self, Contract};
use super::parameter::{Access, Extent, Form, Parameter};
use super::{Instance, Kernel, hints};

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
    let (bounds, hints): (TokenStream, TokenStream) = hints::write(kernel);
    let raw = kernel.parameters.iter().map(raw_parameters);
    let launch: Ident = Ident::new("launch", Span::mixed_site());
    let arguments = (kernel.parameters.iter()).map(|one: &Parameter| argument_for(one, &launch));
    let arrays = kernel.parameters.iter().filter_map(shared_array);
    let plain = (kernel.parameters.iter()).map(require_plain_data);
    quote! {
        use ::warpwise_kit::macro_support::nvvm_internal;
        #binding
        #block
        #bounds
        #(#plain)*
        #(#arrays)*

        #[::warpwise_kit::macro_support::cuda_std::kernel]
        #[allow(improper_ctypes_definitions, unused_unsafe, clippy::all)]
        pub unsafe fn #name(#(#raw)*) {
            // What the kernel is lent goes with this, so that not even an alias can make it `'static`.
            // With the `@`, a constant of that name is an error.
            let #launch @ _ = ();
            unsafe {
                ::core::arch::asm!(
                    ::core::concat!(#opening, ::core::module_path!(), #template),
                    #(const #numbers,)*
                    options(nomem, nostack),
                );
                #hints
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
        assumptions.extend(
            quote!(#(::core::hint::assert_unchecked(<[_]>::len(#others) == <[_]>::len(#first));)*),
        );
    }
    let Some([x, y, z]) = kernel.block() else {
        return (TokenStream::new(), assumptions);
    };
    assumptions.extend(quote!(#support::assume_block(__BLOCK);));
    (
        quote!(const __BLOCK: [::core::primitive::u32; 3] = [#x, #y, #z];),
        assumptions,
    )
}

/// Any bytes may arrive, and no pointer may hide in them.
fn require_plain_data(parameter: &Parameter) -> TokenStream {
    let bound: TokenStream = match parameter.form {
        Form::Value => quote!(::warpwise_kit::macro_support::CheckedBitPattern),
        Form::Reference(Access::Update, _) => quote!(::warpwise_kit::Updatable),
        Form::Shared | Form::Warp => return TokenStream::new(),
        _ => quote!(::warpwise_kit::macro_support::Pod),
    };
    let element: &Type = &parameter.element;
    quote!(const _: () = { const fn __require<__T: #bound>() {} __require::<#element>(); };)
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
    let side: TokenStream = quote!(::core::primitive::u32);
    let [width, height]: [Ident; 2] = sides(name);
    match form {
        Form::Value => {
            quote!(#name: <#element as ::warpwise_kit::macro_support::CheckedBitPattern>::Bits,)
        }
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
        Form::Matrix => quote!(#name: &[#element], #width: #side, #height: #side,),
        Form::PerPixel | Form::PerTile(_) => {
            quote!(#name: &[#slot], #width: #side, #height: #side,)
        }
        Form::Texels => quote!(#name: ::warpwise_kit::Texture,),
        Form::Shared | Form::Warp => TokenStream::new(),
    }
}

fn argument_for(parameter: &Parameter, launch: &Ident) -> TokenStream {
    let Parameter {
        name,
        form,
        element,
    } = parameter;
    let (kit, support): (TokenStream, TokenStream) = (
        quote!(::warpwise_kit),
        quote!(::warpwise_kit::macro_support),
    );
    let lent: TokenStream = quote!(#support::lend(&#launch, #name));
    let [width, height]: [Ident; 2] = sides(name);
    match form {
        Form::Value => quote!(#support::checked::<#element>(#name)),
        Form::Reference(Access::Exclusive, Extent::Slice) => quote!(#support::claim_all(#lent)),
        Form::Reference(Access::Exclusive, _) => quote!(#kit::Slot::claim(#lent)),
        Form::Reference(..) => lent,
        Form::Matrix => quote!(#kit::Matrix::unchecked(#lent, #width, #height)),
        Form::Texels => quote!(#kit::Texels::new(&#name)),
        Form::PerThread => quote!(#kit::PerThread::new(#lent)),
        Form::GridStride => quote!(#kit::GridStride::new(#lent)),
        Form::PerBlock => quote!(#kit::PerBlock::new(#lent)),
        Form::PerPixel => quote!(#kit::PerPixel::new(#lent, #width, #height)),
        Form::PerTile([across, down]) => {
            quote!(#kit::PerTile::<_, #across, #down>::new(#lent, #width, #height))
        }
        Form::Warp => quote!(#support::whole_warp(&#launch)),
        Form::Shared if parameter.is_dynamic_shared() => quote!(#kit::Shared::dynamic(&#launch)),
        Form::Shared => {
            let array: Ident = format_ident!("__array_{name}");
            quote!(#kit::Shared::<#element>::fixed(&#launch, #array()))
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
                &raw mut #name as *mut #element
            }
        }
    })
}
