use assert_cmd::Command;

#[test_support::test]
async fn the_library_needs_no_command_line_and_nothing_of_the_harness() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--offline", "--package", env!("CARGO_PKG_NAME"), "--no-default-features"]);
    let tree = cargo.args(["--edges", "no-dev", "--prefix", "none"]).unwrap().stdout;
    let tree = String::from_utf8(tree).unwrap();
    let needs = |name| tree.lines().any(|line| line.split(' ').next() == Some(name));

    assert!(needs("process-boundary"), "{tree}");
    let unwanted = ["clap", "jsonschema", "fake-career", "career-cases", "career-conformance"];
    assert!(!unwanted.into_iter().any(needs), "{tree}");
}
