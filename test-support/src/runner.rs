use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// A function that was marked as a test.
pub struct Test {
    /// Its full path, which starts with the crate's name.
    pub path: &'static str,
    /// Whether it runs only when asked for.
    pub ignored: bool,
    /// The function.
    pub run: fn(),
}

inventory::collect!(Test);

/// Every marked test of this executable, for a `main` that adds tests of its own.
pub fn trials() -> Vec<Trial> {
    let trials = inventory::iter::<Test>.into_iter().map(|test| {
        let name = test.path.split_once("::").map_or(test.path, |(_, name)| name);
        let run = || {
            (test.run)();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(test.ignored)
    });
    let mut trials: Vec<_> = trials.collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    trials
}

/// Runs the marked tests of this executable as its command line asks.
pub fn run_tests() -> ExitCode {
    libtest_mimic::run(&Arguments::from_args(), trials()).exit_code()
}

/// Runs `work` on a runtime of its own.
pub fn block_on(work: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("a runtime can be built").block_on(work);
}

/// Defines a function and adds it to the executable's tests.
#[doc(hidden)]
#[macro_export]
macro_rules! register {
    ($(#[$($attribute:tt)*])* async fn $name:ident() $body:block) => {
        $crate::register! { $(#[$($attribute)*])* fn $name() { $crate::block_on(async $body) } }
    };
    (#[ignore $(= $reason:literal)?] $($function:tt)*) => {
        $crate::register! { @ignored true, $($function)* }
    };
    (@ignored $ignored:literal, $(#[$attribute:meta])* fn $name:ident() $body:block) => {
        $(#[$attribute])*
        fn $name() $body
        $crate::inventory::submit! {
            $crate::Test {
                path: concat!(module_path!(), "::", stringify!($name)),
                ignored: $ignored,
                run: $name,
            }
        }
    };
    (#[doc = $doc:literal] $($function:tt)*) => {
        $crate::register! { $($function)* }
    };
    ($(#[$attribute:meta])* fn $name:ident() $body:block) => {
        $crate::register! { @ignored false, $(#[$attribute])* fn $name() $body }
    };
}
