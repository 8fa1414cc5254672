//! The attribute behind `#[test_support::test]`.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Marks a function as a test for `test_support::run_tests`. It may be `async`, and an
/// `#[ignore = "reason"]` below this attribute has its usual meaning.
#[proc_macro_attribute]
pub fn test(_: TokenStream, function: TokenStream) -> TokenStream {
    let mut call: TokenStream = "::test_support::register!".parse().expect("the path is valid");
    call.extend([TokenTree::from(Group::new(Delimiter::Brace, function))]);
    call
}
