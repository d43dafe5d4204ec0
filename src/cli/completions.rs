//! `sigmacut completions`.

use anyhow::Result;
use clap_complete::Shell;

use super::common::Common;

const EXAMPLES: &str = "\
Examples:
  sigmacut completions bash > ~/.local/share/bash-completion/completions/sigmacut
  sigmacut completions fish > ~/.config/fish/completions/sigmacut.fish";

/// Print the script with which a shell completes the subcommands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command, common: &Common) -> Result<()> {
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        let script = String::from_utf8(script)?;
        common.print(&script, script.trim_end())
    }
}
