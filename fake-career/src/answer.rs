/// All that one run of Core gives back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// What it prints.
    pub stdout: Vec<u8>,
    /// Its diagnostics.
    pub stderr: Vec<u8>,
    /// Its exit status.
    pub exit: i32,
}
