//! What a kernel asks of the compiler, as comments that the linker's `hints` module reads.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::Kernel;

/// Items that the comments need, and the comments. The bounds are the user's code, so they stay
/// outside the `unsafe`.
pub fn write(kernel: &Kernel) -> (TokenStream, TokenStream) {
    let mut comments: TokenStream = TokenStream::new();
    if let Some(architecture) = kernel.options.architecture {
        comments.extend(comment("architecture", &quote!(#architecture)));
    }
    let bounds: &[Expr] = &kernel.options.launch_bounds;
    for (index, name) in ["threads", "blocks"].iter().enumerate().take(bounds.len()) {
        comments.extend(comment(name, &quote!(__BOUNDS[#index])));
    }
    if bounds.is_empty() {
        return (TokenStream::new(), comments);
    }
    let count: usize = bounds.len();
    let mut items: TokenStream = quote! {
        const __BOUNDS: [::core::primitive::u32; #count] = [#((#bounds) as ::core::primitive::u32),*];
        const _: () = ::core::assert!(
            ::core::matches!(__BOUNDS[0], 1..=1024) && __BOUNDS[#count - 1] > 0,
            "`launch_bounds` takes 1 to 1,024 threads, and at least 1 block"
        );
    };
    if kernel.block().is_some() {
        items.extend(quote! {
            const _: () = ::core::assert!(
                __BLOCK[0] * __BLOCK[1] * __BLOCK[2] <= __BOUNDS[0],
                "the kernel's `block` has more threads than its `launch_bounds` allow"
            );
        });
    }
    (items, comments)
}

fn comment(name: &str, number: &TokenStream) -> TokenStream {
    let template: String = format!("// Hint: {name} {{}}");
    quote!(::core::arch::asm!(#template, const #number, options(nomem, nostack));)
}
