//! Shell completions and man pages, made from the same definitions as `--help`.

use std::io::Write;

use anyhow::Context;

use super::{Status, output};

pub fn completions(shell: clap_complete::Shell, mut cli: clap::Command) -> anyhow::Result<Status> {
    // The generator panics if it cannot write, as it cannot to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "dust-scan", &mut script);
    output::data(None, |out| out.write_all(&script)).map(|()| Status::Complete)
}

pub fn man(name: Option<&str>, mut cli: clap::Command) -> anyhow::Result<Status> {
    cli.build();
    let page = match name {
        Some(name) => {
            cli.find_subcommand(name).with_context(|| format!("there is no command named {name}"))?
        }
        None => &cli,
    };
    output::data(None, |out| clap_mangen::Man::new(page.clone()).render(out)).map(|()| Status::Complete)
}
