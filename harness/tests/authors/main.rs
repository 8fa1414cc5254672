//! The harness as the author of an adapter meets it. This executable is also their [`driver`].

mod driver;
mod export;
mod idle_driver;
mod known_failures;
mod protocol;
mod sloppy_driver;
mod stage;
mod trouble;
mod world;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// The trials of these functions, named after them.
macro_rules! trials {
    ($($module:ident :: $test:ident),* $(,)?) => {
        [$(Trial::test(concat!(stringify!($module), "::", stringify!($test)), || {
            $module::$test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    driver::serve_if_asked();
    sloppy_driver::serve_if_asked();
    let mut trials = Vec::from(trials![
        export::cases_are_valid_under_their_schema,
        export::editors_accept_every_case_file_and_catch_typos,
        export::own_cases_read_alike_however_they_are_saved,
        export::a_mistake_in_own_cases_names_its_line,
        idle_driver::an_empty_result_passes_no_case,
        idle_driver::no_fixed_error_passes_a_case,
        idle_driver::the_verdict_names_missing_features,
        known_failures::a_written_file_excuses_its_failures,
        known_failures::a_stale_entry_fails_the_run,
        known_failures::another_failure_fails_the_run,
        known_failures::only_an_entry_for_no_case_is_unmatched,
        known_failures::an_entry_holds_only_on_its_targets,
        known_failures::writing_keeps_what_the_run_does_not_contradict,
        known_failures::a_mistake_names_its_line_and_loses_nothing,
        known_failures::a_requirement_stays_broken,
        protocol::the_published_schema_is_current,
        protocol::real_messages_are_valid_under_the_schema,
        protocol::a_mistake_names_its_line_and_member,
        sloppy_driver::each_flaw_is_found_under_its_requirement,
        stage::the_directions_reproduce_the_fault,
        stage::steps_are_listed_in_order,
        stage::a_later_core_is_made_ready,
        stage::a_folder_in_use_is_left_alone,
        trouble::what_is_missing_is_named,
        trouble::a_crash_is_shown_with_the_drivers_last_words,
        trouble::an_unusable_temp_folder_is_named,
        trouble::a_closed_stdout_does_not_change_the_verdict,
    ]);
    #[cfg(unix)]
    trials.extend(trials![trouble::ctrl_c_ends_every_process]);
    // It takes half a minute.
    trials.extend(
        trials![trouble::a_hang_is_waited_out_and_named].map(|it| it.with_ignored_flag(true)),
    );
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
