//! Groups the commands in `--help` by job, as the manual does.

use clap::Command;

/// A command that is not listed here appears under the last heading.
const JOBS: [(&str, &[&str]); 5] = [
    (
        "Name sequences and isolates",
        &["identify", "isolates", "traces", "compare"],
    ),
    (
        "Cluster a study",
        &[
            "inspect",
            "advise",
            "cluster",
            "samples",
            "diversity",
            "export",
            "report",
        ],
    ),
    (
        "Find the threshold that matches known species",
        &[
            "optimum",
            "sweep",
            "conspecific",
            "species",
            "gap",
            "genera",
            "regions",
            "outliers",
        ],
    ),
    (
        "Start from raw reads or genomes",
        &["table", "denoise", "uparse", "mock", "simulate", "genes"],
    ),
    (
        "Look behind a result",
        &[
            "pairs",
            "tree",
            "triplets",
            "algorithms",
            "confusion",
            "variation",
            "resample",
            "versus",
            "nast",
        ],
    ),
];

/// A template for the help, with `commands` under their headings.
pub fn template(commands: &[Command]) -> String {
    let place = |command: &Command| {
        let mut rows = JOBS.iter().enumerate();
        let found = rows.find_map(|(job, (_, names))| {
            Some((
                job,
                names.iter().position(|name| *name == command.get_name())?,
            ))
        });
        found.unwrap_or((JOBS.len() - 1, 0))
    };
    let mut shown = Vec::from_iter(commands.iter().filter(|command| !command.is_hide_set()));
    shown.sort_by_key(|command| place(command));
    let mut text = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for commands in shown.chunk_by(|a, b| place(a).0 == place(b).0) {
        text += &format!("\n{}:\n", JOBS[place(commands[0]).0].0);
        for command in commands {
            let about = command
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default();
            text += &format!("  {:13}{about}\n", command.get_name());
        }
    }
    text + "\nOptions:\n{options}{after-help}"
}
