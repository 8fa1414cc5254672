use std::collections::HashMap;

use career_cases::{Body, Requirement, Suite};

#[test]
fn every_requirement_has_a_case_that_runs_by_default() {
    let suite = Suite::built_in().unwrap();
    for requirement in Requirement::all() {
        let covered = suite
            .cases()
            .any(|case| !case.slow && case.covers.iter().any(|id| id.get() == requirement));
        assert!(covered, "{} has no case", requirement.id);
    }
}

#[test]
fn every_topic_has_at_least_fifteen_cases() {
    let suite = Suite::built_in().unwrap();
    let topics =
        "request resolver probe launcher acquisition framing timeout utf8 envelope privacy";
    for topic in topics.split(' ') {
        let count = suite.cases().filter(|case| case.id.starts_with(&format!("{topic}/"))).count();
        assert!(count >= 15, "{topic} has {count}");
    }
}

#[test]
fn no_two_adapter_cases_do_the_same_on_the_same_platforms() {
    let suite = Suite::built_in().unwrap();
    let mut seen = HashMap::new();
    for case in suite.cases().filter(|case| matches!(case.body, Body::Adapter(_))) {
        let twin = seen.insert(format!("{:?} {:?}", case.platforms, case.body), &case.id);
        assert_eq!(twin, None, "{} repeats another case", case.id);
    }
}
