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

    round 2 {
        /// A schema id that comes with a document is ignored, and not refused.
        SchemaIdIgnoredWithDocument breaks "REQ-2",
        /// A schema id's version may have the digits of any script, as Python's `\d` allows.
        SchemaVersionInAnyScript breaks "REQ-2",
        /// `resume.variant.materialize` is missing from the operations that take 1 MiB.
        MaterializeHasSmallLimit breaks "REQ-3",

        /// An empty `CAREER_CLI_PATH` counts as unset, as with Go's `Getenv`.
        EmptyOverrideIsUnset breaks "RES-2",
        /// An override that exists but may not be executed gives way to the automatic routes.
        UnrunnableOverrideFallsBack breaks "RES-3",
        /// The override's path ends at its first space, as with Java's `Runtime.exec(String)`.
        OverrideSplitAtSpaces breaks "RES-1",
        /// On an automatic route, an operation that dies by a signal is run once more.
        SignalledOperationRetried breaks "RES-8",
        /// Core gets `PATH` unfiltered, so its shebang can find Node in the working directory.
        RelativeEntriesReachChild breaks "RES-9",
        /// A link that is found on `PATH` is run by its real path.
        PathHitRunByTarget breaks "RES-12",
        /// An acquired launcher counts as the adapter's own, so a change to its files goes unseen.
        AcquiredRouteNeverRechecked breaks "RES-11",
        /// A search that was cancelled or timed out stays cached as a failure.
        AbandonedSearchCached breaks "RES-7",

        /// Core's version need only start with the release's, so 0.1.10 and 0.1.1-rc.1 pass.
        CoreVersionMatchedByPrefix breaks "PRB-1",

        /// The launcher's script is run directly, so its shebang chooses the Node.
        LauncherRunByShebang breaks "LCH-2",

        /// npm is sought beside a link to Node, and not beside the real Node.
        NodeLinkNotFollowed breaks "ACQ-1",
        /// The caller's `PATH` is appended to npm's pinned one.
        NpmGetsCallersPath breaks "ACQ-2",
        /// Stopping npm kills npm alone, and not the processes that it started.
        NpmStopSparesDescendants breaks "ACQ-5",

        /// One deadline covers the whole call, so the operation gets only what the probe has left.
        ProbeSpendsOperationTimeout breaks "PRC-3",
        /// npm runs under the host's umask, so the binary can get a mode that the launcher refuses.
        NpmKeepsHostUmask breaks "PRC-8",
        /// A cancellation kills at once, as Go's `CommandContext` does, while a timeout is polite.
        CancelSkipsPoliteStop breaks "PRC-3",
        /// A child that passes a ceiling gets the polite stop, and never the forced one.
        OverflowNeverForced breaks "PRC-4",
        /// In managed mode one ceiling serves both streams, as Node's `maxBuffer` does.
        ManagedStderrHasStdoutCeiling breaks "PRC-4",

        /// stderr is trimmed before it is tested, so white space there passes.
        BlankStderrIgnored breaks "FRM-1",
        /// Empty lines do not count toward the line limit.
        EmptyLinesNotCounted breaks "FRM-2",
        /// `<`, `>` and `&` in a result are escaped, as when Go marshals a `RawMessage`.
        ResultHtmlEscaped breaks "FRM-1",

        /// Invalid UTF-8 is told by U+FFFD in the decoded text, so a real U+FFFD is refused too.
        ReplacementCharacterRefused breaks "UTF-2",

        /// An envelope on stderr's last line is nested, whatever comes before it.
        EnvelopeFromLastLine breaks "ENV-1",
        /// The statuses with an envelope stop at 5, as Python's `range(2, 6)` does.
        ExitSixNotNested breaks "ENV-1",
        /// A `field_path` may have the letters of any script, as Python's `\w` allows.
        FieldPathInAnyScript breaks "ENV-1",

        /// The message of `runtime_unavailable` lists the folders that were searched.
        UnavailableErrorListsPath breaks "PRV-1",
        /// A result that is too large for raw mode is saved to a temporary file for the user.
        OversizeResultSavedToFile breaks "PRV-2",
    }
}
