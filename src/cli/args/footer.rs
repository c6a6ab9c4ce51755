//! The examples and exit codes at the end of each help page.

/// Builds the end of a help page from its examples and the meanings of the exit codes 0 and 1.
macro_rules! help_footer {
    (examples: [$($example:literal),+ $(,)?], exit_0: $exit_0:literal $(, exit_1: $exit_1:literal)? $(,)?) => {
        concat!(
            "Examples:\n",
            $("  ", $example, "\n",)+
            "\nExit codes:\n",
            "  0    ", $exit_0, "\n",
            $("  1    ", $exit_1, "\n",)?
            "  2    The command could not do its job; standard error says why\n",
            "  130  Interrupted by Ctrl-C"
        )
    };
}

pub(super) use help_footer;
