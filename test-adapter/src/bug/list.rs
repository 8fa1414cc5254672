//! Every planted bug, by round, with the requirement that it breaks.
//!
//! A round's bugs do not change once its score is taken.

super::bugs! {
    // Kinds of bug that the cases were then written to catch.
    round 0 {
        /// Calls keep their document in one buffer, so an overlapping call replaces it.
        SharedInputBuffer breaks "REQ-4",
        /// Each answer goes to the oldest open call, whichever call it belongs to.
        AnswersOldestCall breaks "FRM-1",
        /// Overlapping calls of one operation all get the result that came first.
        OverlappingCallsShareResult breaks "FRM-1",

        /// When Core exits with an error, the last good result is returned.
        LastResultAnswersError breaks "FRM-1",
        /// The first call's mode sets the limits of every later call.
        FirstModeSticks breaks "FRM-2",
        /// The first call's timeout is used for every later call.
        FirstTimeoutSticks breaks "PRC-3",

        /// The document is kept in a temporary file until the call ends.
        DocumentInTempFile breaks "PRV-2",
        /// Core's stdin is an unlinked temporary file that holds the document.
        StdinFromTempFile breaks "PRV-2",

        /// npm is run as `npm view`, which installs nothing.
        NpmView breaks "ACQ-2",
        /// npm gets `--no` for `--yes`, and so refuses to install.
        NpmDeclinesInstall breaks "ACQ-2",
        /// npm gets `--offline`, although its cache is empty.
        NpmOffline breaks "ACQ-2",
        /// The command that npm runs has `-e` for `-p`, and so never prints `PATH`.
        NpmNeverPrintsPath breaks "ACQ-4",

        /// An operation's timeout is three times too long.
        TimeoutTripled breaks "PRC-3",
        /// The forced stop comes two seconds after the polite one.
        LongGracePeriod breaks "PRC-3",

        /// A child that needed the forced stop is never waited for, and stays a zombie.
        ZombieAfterForcedStop breaks "PRC-3",
        /// Each child leaves one descriptor open in the host.
        DescriptorLeak breaks "PRC-5",
        /// A failed operation keeps its slot, and after 16 of them no call can start.
        SlotLeakOnError breaks "PRC-2",

        /// The document is normalised to NFC.
        InputComposed breaks "REQ-4",
        /// The document is normalised to NFD.
        InputDecomposed breaks "REQ-4",

        /// In managed mode, the stdout ceiling is checked only once the child has ended.
        ManagedCeilingCheckedLate breaks "PRC-4",
        /// npm's ceilings are checked only once it has ended.
        NpmCeilingsCheckedLate breaks "ACQ-5",

        /// The first call to time out ends a shared probe for every call that waits for it.
        FirstTimeoutEndsSharedProbe breaks "RES-10",
        /// The manifest's keys match in any letter case, and the last one wins.
        ManifestKeysIgnoreCase breaks "LCH-1",
    }
}
