/// Defines `trials()`, which lists the calling module's tests for `libtest-mimic`.
///
/// A test executable that is also the fake needs a `main` of its own, and so has no `#[test]`. Each
/// name is an async function, run on a Tokio runtime of its own. Those after `; ignored:` are
/// ignored.
#[macro_export]
macro_rules! trials {
    ($($(#[$only:meta])? $name:ident,)* $(; ignored: $($(#[$if:meta])? $ignored:ident,)*)?) => {
        pub(crate) fn trials() -> Vec<libtest_mimic::Trial> {
            fn trial(name: &str, test: impl AsyncFnOnce() + Send + 'static) -> libtest_mimic::Trial {
                let module = module_path!().split_once("::").map_or("", |(_, module)| module);
                libtest_mimic::Trial::test(format!("{module}::{name}"), || {
                    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
                    runtime?.block_on(test());
                    Ok(())
                })
            }
            vec![
                $($(#[$only])? trial(stringify!($name), $name),)*
                $($($(#[$if])? trial(stringify!($ignored), $ignored).with_ignored_flag(true),)*)?
            ]
        }
    };
}
