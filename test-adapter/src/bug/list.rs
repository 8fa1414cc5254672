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

    round 1 {
        /// The document's limit counts UTF-16 units, as JavaScript's `length` does, and not bytes.
        InputLimitInCharacters breaks "REQ-3",
        /// A schema id may end in a newline, as Python's `$` allows.
        SchemaIdMayEndInNewline breaks "REQ-2",
        /// White space around the document is trimmed before it is sent.
        InputTrimmed breaks "REQ-4",

        /// A result may hold `NaN` and `Infinity`, as Python's `json.loads` allows.
        ResultMayHoldNan breaks "FRM-1",
        /// CR and CRLF in the output become LF, as in Python's text mode.
        UniversalNewlines breaks "FRM-1",
        /// U+0085, U+2028 and U+2029 count as line ends, as in Python's `splitlines`.
        UnicodeLineEndsCount breaks "FRM-2",
        /// Through a launcher, stderr on success is taken for Node's warnings and ignored.
        LauncherStderrIgnored breaks "FRM-1",
        /// An exit status above 128 is taken for death by a signal, as a shell reports it.
        HighExitStatusIsSignal breaks "ENV-1",
        /// A null `field_path` is left out of `career_error`, as Go's `omitempty` does.
        NullFieldPathOmitted breaks "ENV-1",
        /// The message of `malformed_result` quotes the start of the output.
        ErrorQuotesOutput breaks "PRV-1",

        /// A launcher gets the caller's whole environment.
        LauncherGetsWholeEnvironment breaks "PRV-3",
        /// Children get every `NODE_` variable but `NODE_OPTIONS`, and so get `NODE_AUTH_TOKEN`.
        NodeVariablesKept breaks "PRV-3",

        /// Unsetting `CAREER_CLI_PATH` does not drop the cached override.
        UnsetOverrideStaysCached breaks "RES-7",
        /// A failed acquisition is cached, so npm is not tried again.
        FailedAcquisitionCached breaks "RES-7",
        /// A file counts as unchanged while its size and modification time are.
        FingerprintIsSizeAndMtime breaks "RES-11",
        /// The fingerprint is of a symbolic link itself, so a change to its target goes unseen.
        FingerprintOfLink breaks "RES-11",
        /// The route that follows one that failed to start is used without a probe.
        AdvanceSkipsProbe breaks "PRB-1",
        /// The `PATH` search ends at any error but "not found", such as an entry that is a file.
        PathSearchEndsAtError breaks "RES-4",

        /// Descriptors are compared through a map by id, so a repeated one passes.
        CatalogMayRepeatDescriptor breaks "PRB-1",
        /// The search for references does not enter arrays, such as `anyOf`.
        ReferencesInArraysUnchecked breaks "PRB-2",

        /// The fields of an acquired launcher's manifest are trusted without a check.
        AcquiredManifestUnchecked breaks "ACQ-4",
        /// The call's timeout bounds the acquisition too.
        CallTimeoutBoundsNpm breaks "ACQ-5",
        /// npm's output is split at any white space, so an install's path cannot hold a space.
        NpmOutputSplitAtSpaces breaks "ACQ-4",
        /// npm's settings are dropped only in lower case, so `NPM_CONFIG_REGISTRY` reaches it.
        UpperCaseNpmSettingsKept breaks "ACQ-3",

        /// The timeout starts again whenever output comes.
        TimeoutRestartsOnOutput breaks "PRC-3",
        /// Once the child has closed its pipes, nothing bounds the wait for its exit.
        UnboundedWaitAfterPipesClose breaks "PRC-3",
        /// If the child ends at the polite stop, its descendants never get the forced one.
        NoForcedStopOnceChildEnds breaks "PRC-5",
        /// A child that exits 0 at the polite stop is judged as if it had not been stopped.
        CleanExitHidesStop breaks "PRC-3",
        /// The adapter holds one current call, so a cancellation ends the newest open one.
        CancelEndsNewestCall breaks "RES-10",
        /// A stopped operation's stdout stays in a reused buffer, ahead of the next one's.
        StoppedOutputStaysInBuffer breaks "FRM-1",
    }
}
