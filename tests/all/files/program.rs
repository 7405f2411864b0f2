//! The command line as a program among others.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use super::ABC;
use crate::support::{otulab, rows, run};

fn piped(arguments: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_otulab"));
    let command = command.args(arguments).stdin(Stdio::piped());
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn inspect_reads_standard_input_and_has_a_row_for_each_record() {
    let mut child = piped(&["inspect", "-"]);
    let text = format!("{ABC}>d;size=4;assembly=G1; Aus bus\nACGT\n");
    child
        .stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.starts_with("id\tlength\tsize\tspecies\tgenus\tassembly\tstatus\n"));
    assert!(
        table.contains("\nd\t4\t4\tAus bus\tAus\tG1\tset aside: a fragment"),
        "{table}"
    );
    assert_eq!(rows(&table).len(), 4);
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("Excluded 1 sequence")
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for command in [
        &["cluster"][..],
        &["export", "--format", "biom"],
        &["report"],
    ] {
        let mut child = piped(&[command, &["--example", "familiar"]].concat());
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &b""[..]),
            "{command:?}"
        );
    }
}

#[test]
fn a_missing_file_fails_with_its_name_and_no_output() {
    let output = run(&["sweep", "no such.fasta"]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: no such.fasta: "));
}

#[test]
fn every_commands_help_has_an_example_of_it() {
    let help = otulab(&["--help"]);
    let list = help
        .split_once("\nName sequences and isolates:\n")
        .unwrap()
        .1
        .split_once("\nOptions:")
        .unwrap()
        .0;
    let names = list
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(
        names.contains(&"inspect") && names.contains(&"nast"),
        "{names:?}"
    );
    for name in names {
        let help = otulab(&[name, "--help"]);
        assert!(
            help.rsplit_once("\nExample")
                .unwrap()
                .1
                .contains(&format!("otulab {name} ")),
            "{name}"
        );
    }
}

#[test]
fn an_id_cannot_steer_the_terminal_through_an_alignment() {
    let mut child = piped(&["compare", "--alignment", "-"]);
    let text = b">a\x1b[2J\nGATTACAGGC\n>b\nGATTACAGGC\n";
    child.stdin.take().unwrap().write_all(text).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.stdout, b">a_[2J\nGATTACAGGC\n>b\nGATTACAGGC\n");
}
